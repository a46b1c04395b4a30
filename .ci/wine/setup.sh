# A Windows Python under Debian 12's Wine 8, kept in the folder $work.
export WINEPREFIX=$work/prefix
export WINEDEBUG=${WINEDEBUG:--all}
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase,mscms=n,b'
export LC_ALL=C.UTF-8
system=$WINEPREFIX/drive_c/windows/system32
python=$work/python/python.exe

# Runs a Windows program on a virtual screen of $screen pixels.
windows() {
    # Python cannot start with a Linux file for a stream, so it gets pipes. Stopping Wine closes them.
    xvfb-run --auto-servernum --server-args "-screen 0 ${screen:-1920x1080}x24" bash -c '
        trap "wineserver --kill; wineserver --wait" EXIT
        : | timeout 30m wine "$@"
    ' windows "$@" 2>&1 | cat
}

compile() { x86_64-w64-mingw32-gcc -shared -x c - -o "$system/$1.dll"; }

# Makes a library that has each function which this file of Qt's takes from it, doing nothing.
compile_idle() {
    objdump -p "$work/qt/PySide6/$2" | sed -n "/DLL Name: $1.dll/I,/^$/p" |
        awk 'NR > 2 && NF { print "long long " $NF "() { return 0; }" }' | compile "$1"
}

set_up_wine() {
    micromamba create -yq --platform win-64 -p "$work/python" -c conda-forge python=3.11
    # Unpacked the Linux way, and Wine would confuse it with Lib.
    rm -rf "$work/python/lib"
    windows winecfg -v win10
    # The screen has no window manager, so Wine draws the frames.
    windows reg add 'HKCU\Software\Wine\X11 Driver' /v Managed /d N /f

    # Wine's C runtime lacks functions that NumPy calls, so Microsoft's, which conda brings, takes its place.
    cp "$work/python/ucrtbase.dll" "$system"
    # Stand-ins for four parts of Windows 10 that Wine lacks. The idle ones serve rare encodings and colour profiles.
    compile bcryptprimitives <"$checkout/.ci/wine/bcryptprimitives.c"
    compile windows.ui <"$checkout/.ci/wine/windows.ui.c"
    python3 -m pip install -q --no-deps --no-compile --target "$work/qt" \
        --platform win_amd64 --python-version 3.11 --only-binary :all: PySide6-Essentials
    compile_idle icuuc Qt6Core.dll
    compile_idle mscms plugins/platforms/qwindows.dll
    rm -r "$work/qt"
}
