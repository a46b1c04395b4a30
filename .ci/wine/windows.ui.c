/* Qt aborts unless the UISettings class gives it the desktop's colours. This is the least that does. */

#define NOT_AVAILABLE 0x80040111
#define CLASS_NAME "Windows.UI.ViewManagement.UISettings"
/* As bytes: alpha, red, green, blue. */
#define WHITE 0xffffffff
#define BLUE 0xd47800ff

struct string {
    int flags;
    int length;
};

static int query(void *self, void *id, void **out)
{
    *out = self;
    return 0;
}

static int unused(void)
{
    return 1;
}

/* Kind 0 is the background. */
static int colour(void *self, int kind, unsigned *out)
{
    *out = kind ? BLUE : WHITE;
    return 0;
}

static void *settings_methods[] = {query, unused, unused, unused, unused, unused, colour, unused, unused};
static void *settings = settings_methods;

static int activate(void *self, void **out)
{
    *out = &settings;
    return 0;
}

static void *factory_methods[] = {query, unused, unused, unused, unused, unused, activate};
static void *factory = factory_methods;

__declspec(dllexport) int DllGetActivationFactory(struct string *name, void **out)
{
    *out = &factory;
    return name->length == sizeof CLASS_NAME - 1 ? 0 : NOT_AVAILABLE;
}
