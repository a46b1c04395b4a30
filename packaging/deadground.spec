"""What PyInstaller puts in the bundle. `bundle.py` runs this with Deadground installed."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import deadground
from deadground.editor.features.help.libraries import libraries
from deadground.editor.widgets.icons import app_icon
from deadground.render.export.snapshot import ensure_application

sys.path.insert(0, SPECPATH)
import licences
import trimming

# Conda keeps the libraries of Python's own modules here, and PyInstaller looks for them along the path.
os.environ["PATH"] += os.pathsep + str(Path(sys.base_prefix, "Library", "bin"))

# First, since a bundle without them is not worth building.
licence_folder = Path(workpath, "licences")
licences.write_for_libraries(licence_folder)

# Commands, formats and the geographic libraries are imported by name, which PyInstaller cannot follow.
modules = [
    module
    for package in ("deadground", "pyproj", "rasterio")
    for module in collect_submodules(package, lambda name: not {"tests", "rio"} & set(name.split(".")))
]
data = [
    file
    for package in ("deadground", "font_source_sans_pro", "rasterio")
    for file in collect_data_files(package, excludes=["**/tests/**"])
]
# The icons' font is read without importing its package.
data += collect_data_files("qtawesome", includes=["fonts/materialdesignicons6-*"])
# The About box reads versions and licences from these.
for name in ("deadground", *(library.package.name for library in libraries())):
    data += copy_metadata(name)

# PyInstaller turns a PNG into the icon format of Windows or macOS.
ensure_application()
icon = str(Path(workpath, "deadground.png"))
app_icon().pixmap(1024, 1024).save(icon)

found = Analysis(
    [str(Path(deadground.__file__).with_name("__main__.py"))],
    hiddenimports=modules,
    datas=data,
    excludes=trimming.UNUSED_MODULES,
)
binaries, data = trimming.trimmed(found.binaries, found.datas, Path(workpath, "stripped"))
copied = [Path(source) for _, source, kind in binaries if kind == "BINARY"]
licences.write_for_system(licence_folder, copied)
licences.write_for_conda(licence_folder, copied)
data += Tree(str(licence_folder), "licences")
code = PYZ(found.pure)


def program(name, *, console):
    shown = None if sys.platform == "linux" else icon
    return EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=shown, upx=False)


programs = [program("deadground", console=sys.platform != "darwin")]
if sys.platform == "win32":
    # A Windows program either has a console or cannot print, so there is one of each.
    programs.append(program("Deadground Editor", console=False))
folder = COLLECT(*programs, binaries, data, name="deadground", upx=False)

if sys.platform == "darwin":
    MAP_TYPE = "deadground.map"
    BUNDLE(
        folder,
        name="Deadground.app",
        icon=icon,
        version=version("deadground"),
        bundle_identifier="deadground.editor",
        info_plist={
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Deadground map",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [MAP_TYPE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": MAP_TYPE,
                    "UTTypeDescription": "Deadground map",
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["dgmap"]},
                }
            ],
        },
    )
