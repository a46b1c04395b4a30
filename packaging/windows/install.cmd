@echo off
rem Has this copy of Deadground open the user's .dgmap files. `--remove` undoes that.
setlocal
set "editor=%~dp0Deadground Editor.exe"
set "classes=HKCU\Software\Classes"
rem Expanded late, so that a folder such as D&D is not read as two commands.
setlocal EnableDelayedExpansion
if "%~1"=="--remove" goto remove

if not exist "!editor!" (
    echo Extract the whole zip file first, then run this from the extracted folder.
    goto failed
)
reg add "%classes%\.dgmap" /ve /d "Deadground.Map" /f >nul
if errorlevel 1 goto failed
reg add "%classes%\Deadground.Map" /ve /d "Deadground map" /f >nul
if errorlevel 1 goto failed
reg add "%classes%\Deadground.Map\DefaultIcon" /ve /d "\"!editor!\",0" /f >nul
if errorlevel 1 goto failed
reg add "%classes%\Deadground.Map\shell\open\command" /ve /d "\"!editor!\" \"%%1\"" /f >nul
if errorlevel 1 goto failed
echo A double click on a .dgmap file now opens it. If you move this folder, run this again.
pause
exit /b 0

:remove
reg delete "%classes%\.dgmap" /f >nul
reg delete "%classes%\Deadground.Map" /f >nul
echo Deadground no longer opens .dgmap files. Delete this folder to finish.
exit /b 0

:failed
pause
exit /b 1
