; What the installer and the doctor both know.
!define PYTHON "$INSTDIR\alphasheet-python"
!define DESKTOP "-m alphasheet.hosts.desktop"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\alphasheet"
InstallDir "$LOCALAPPDATA\Programs\alphasheet"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
