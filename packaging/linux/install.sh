#!/bin/sh
# Puts this copy of Deadground in the user's menu, and has it open .dgmap files. `--remove` undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/deadground.desktop
icon=$share/icons/hicolor/scalable/apps/deadground.svg
type=$share/mime/packages/deadground.xml

mkdir -p "${entry%/*}" "${icon%/*}" "${type%/*}"
case ${1:-} in
"")
    # A desktop entry unescapes twice: once as a string, and once as a quoted argument.
    program=$(printf '%s' "$here/deadground" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v '^Exec=' "$here/deadground.desktop"
        printf 'Exec="%s" --desktop %%f\n' "$program"
    } >"$entry"
    cp "$here/deadground.svg" "$icon"
    cp "$here/deadground.xml" "$type"
    echo "Deadground is in your menu. If you move this folder, run this again."
    ;;
--remove)
    rm -f "$entry" "$icon" "$type"
    echo "Deadground is out of your menu. Delete this folder to finish."
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
if command -v update-mime-database >/dev/null; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$share/applications"; fi
