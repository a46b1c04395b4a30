@echo off
rem Has this copy of Deadground open the user's .dgmap files.
set "editor=%~dp0Deadground Editor.exe"
set "classes=HKCU\Software\Classes"
reg add "%classes%\.dgmap" /ve /d "Deadground.Map" /f
reg add "%classes%\Deadground.Map" /ve /d "Deadground map" /f
reg add "%classes%\Deadground.Map\DefaultIcon" /ve /d "\"%editor%\",0" /f
reg add "%classes%\Deadground.Map\shell\open\command" /ve /d "\"%editor%\" \"%%1\"" /f
pause
