; faultlens-desktop.exe: it has the icon, and starts the window with no console.
Target amd64-unicode
RequestExecutionLevel user
SilentInstall silent
Name "FaultLens"
Icon "${FILES}/faultlens.ico"
OutFile "${OUT}"
!define DESCRIPTION "FaultLens"
!include version.nsh
!include FileFunc.nsh

Section
  ${GetParameters} $0
  Exec '"$EXEDIR\runtime\pythonw.exe" -m faultlens_desktop $0'
SectionEnd
