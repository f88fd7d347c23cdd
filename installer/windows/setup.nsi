; Needs VERSION, NUMBERS (four, with dots), FILES, PACKAGES, SIZE_KB and OUT.
Target amd64-unicode
ManifestDPIAware true
ManifestSupportedOS all
; Windows is asked for an administrator only once "for all users" is chosen.
RequestExecutionLevel user
SetCompressor zlib

!include MUI2.nsh
!include FileFunc.nsh
!include WinVer.nsh

Name "FaultLens"
OutFile "${OUT}"
BrandingText "FaultLens ${VERSION}"
!define DESCRIPTION "FaultLens Setup"
!include version.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\FaultLens"
!define RUN_KEY "Software\Microsoft\Windows\CurrentVersion\Run"
!define CLASSES "Software\Classes"
!define APP "$INSTDIR\faultlens-desktop.exe"
!define UNINSTALLER "$INSTDIR\uninstall-faultlens.exe"
; Exit codes, as Windows numbers these errors.
!define IN_USE 32
!define NEEDS_ADMINISTRATOR 740
!define FAILED 1603

Var Scope ; CurrentUser or AllUsers
Var AskedFolder
Var InstalledFolder
Var AllUsersButton

!define MUI_ICON "${FILES}/faultlens.ico"
!define MUI_UNICON "${FILES}/faultlens.ico"
!define MUI_COMPONENTSPAGE_NODESC
Page custom ShowScope LeaveScope
!insertmacro MUI_PAGE_COMPONENTS
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfUpgrading
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(DataStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!include messages.nsh

!macro Fail code message
  MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
  SetErrorLevel ${code}
  Quit
!macroend

; Windows refuses to open a library for writing while any program has it loaded.
!macro AwaitClosedApp
  ${DoWhile} ${FileExists} "$INSTDIR\runtime\python3.dll"
    FileOpen $0 "$INSTDIR\runtime\python311.dll" a
    ${If} $0 != ""
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL`
      SetErrorLevel ${IN_USE}
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro EnterScope program arguments
  ${If} $Scope == AllUsers
    SetShellVarContext all
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != Admin
      ${IfNot} ${Silent}
        ClearErrors
        ExecShell runas "${program}" `${arguments}`
        ${IfNotThen} ${Errors} ${|} Quit ${|}
      ${EndIf}
      !insertmacro Fail ${NEEDS_ADMINISTRATOR} "$(NeedsAdministrator)"
    ${EndIf}
  ${Else}
    SetShellVarContext current
  ${EndIf}
!macroend

; Leaves the exit code in $0.
!macro Helper runtime arguments
  nsExec::ExecToLog '"$INSTDIR\${runtime}\python.exe" "$INSTDIR\${runtime}\setup_helper.py" ${arguments}'
  Pop $0
!macroend

!macro ForHdf5Suffixes action
  !insertmacro ${action} ".h5"
  !insertmacro ${action} ".hdf5"
  !insertmacro ${action} ".hdf"
  !insertmacro ${action} ".he5"
!macroend

!macro Offer suffix
  WriteRegStr SHCTX "${CLASSES}\${suffix}\OpenWithProgids" "FaultLens.Archive" ""
!macroend

!macro Withdraw suffix
  DeleteRegValue SHCTX "${CLASSES}\${suffix}\OpenWithProgids" "FaultLens.Archive"
  DeleteRegKey /ifempty SHCTX "${CLASSES}\${suffix}\OpenWithProgids"
  DeleteRegKey /ifempty SHCTX "${CLASSES}\${suffix}"
!macroend

!macro RemoveOptions
  !insertmacro ForHdf5Suffixes Withdraw
  DeleteRegKey SHCTX "${CLASSES}\FaultLens.Archive"
  DeleteRegKey SHCTX "${CLASSES}\Applications\faultlens-desktop.exe"
  DeleteRegValue SHCTX "${RUN_KEY}" "FaultLens"
  !insertmacro Helper runtime "path-remove $Scope"
!macroend

!macro TellWindows
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; A virus scanner may hold new files for some seconds.
!macro RenamePatiently old new
  ${For} $1 1 30
    ClearErrors
    Rename "$INSTDIR\${old}" "$INSTDIR\${new}"
    ${IfNotThen} ${Errors} ${|} ${Break} ${|}
    Sleep 1000
  ${Next}
!macroend

Section "FaultLens"
  SectionIn RO
  AddSize ${SIZE_KB}
  ${If} ${FileExists} "$INSTDIR\runtime\*"
  ${AndIfNot} ${FileExists} "$INSTDIR\runtime\setup_helper.py"
  ${AndIf} $InstalledFolder == ""
    !insertmacro Fail ${FAILED} "$(FolderTaken)"
  ${EndIf}
  !insertmacro AwaitClosedApp

  ; The old version stays whole until the new one is.
  RMDir /r "$INSTDIR\runtime.new"
  RMDir /r "$INSTDIR\runtime.old"
  SetDetailsPrint textonly
  SetOutPath "$INSTDIR\runtime.new"
  File /r /x site-packages "${FILES}/runtime/*"
  SetCompress off
  File /oname=packages.tar.xz "${PACKAGES}"
  SetCompress auto
  SetOutPath "$INSTDIR"
  SetDetailsPrint both
  DetailPrint "$(Unpacking)"
  !insertmacro Helper runtime.new "unpack $HWNDPARENT"
  ${If} $0 != 0
    RMDir /r "$INSTDIR\runtime.new"
    !insertmacro Fail ${FAILED} "$(NotUnpacked)"
  ${EndIf}
  !insertmacro AwaitClosedApp
  ${If} ${FileExists} "$INSTDIR\runtime\*"
    !insertmacro RenamePatiently runtime runtime.old
  ${EndIf}
  !insertmacro RenamePatiently runtime.new runtime
  ${If} ${FileExists} "$INSTDIR\runtime.new\*"
    Rename "$INSTDIR\runtime.old" "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\runtime.new"
    !insertmacro Fail ${IN_USE} "$(StillRunning)"
  ${EndIf}
  SetDetailsPrint textonly
  RMDir /r "$INSTDIR\runtime.old"
  SetDetailsPrint both

  File "${FILES}/faultlens.exe" "${FILES}/faultlens-desktop.exe" "${FILES}/faultlens.ico"
  File "${FILES}/third-party-notices.txt" "${FILES}/components.cdx.json"
  WriteUninstaller "${UNINSTALLER}"
  ; It names the window's own process, so that the taskbar pins this shortcut.
  CreateShortcut "$SMPROGRAMS\FaultLens.lnk" "$INSTDIR\runtime\pythonw.exe" \
    "-m faultlens_desktop" "$INSTDIR\faultlens.ico"

  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayName "FaultLens"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\faultlens.ico"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr SHCTX "${UNINSTALL_KEY}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" EstimatedSize ${SIZE_KB}
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoRepair 1
  !insertmacro RemoveOptions
SectionEnd

Section "$(OpenWithOption)" OpenWith
  WriteRegStr SHCTX "${CLASSES}\FaultLens.Archive" "" "$(ArchiveType)"
  WriteRegStr SHCTX "${CLASSES}\FaultLens.Archive\DefaultIcon" "" "$INSTDIR\faultlens.ico"
  WriteRegStr SHCTX "${CLASSES}\FaultLens.Archive\shell\open\command" "" '"${APP}" "%1"'
  WriteRegStr SHCTX "${CLASSES}\Applications\faultlens-desktop.exe" FriendlyAppName "FaultLens"
  WriteRegStr SHCTX "${CLASSES}\Applications\faultlens-desktop.exe\shell\open\command" "" '"${APP}" "%1"'
  !insertmacro ForHdf5Suffixes Offer
SectionEnd

Section "$(PathOption)" Path
  !insertmacro Helper runtime "path-add $Scope"
SectionEnd

Section /o "$(MonitorOption)" Monitor
  WriteRegStr SHCTX "${RUN_KEY}" "FaultLens" '"${APP}"'
SectionEnd

!macro ForOptions action
  !insertmacro ${action} OpenWith
  !insertmacro ${action} Path
  !insertmacro ${action} Monitor
!macroend

!macro Remember option
  SectionGetFlags ${${option}} $0
  IntOp $0 $0 & ${SF_SELECTED}
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" "Option${option}" $0
!macroend

; As the command line says, or else as it was chosen last time.
!macro Recall option
  ${GetParameters} $1
  ${GetOptions} $1 "/${option}=" $0
  ${IfThen} $0 == "" ${|} ReadRegDWORD $0 SHCTX "${UNINSTALL_KEY}" "Option${option}" ${|}
  ${If} $0 == 1
    !insertmacro SelectSection ${${option}}
  ${ElseIf} $0 == 0
    !insertmacro UnselectSection ${${option}}
  ${EndIf}
!macroend

Section
  !insertmacro ForOptions Remember
  !insertmacro TellWindows
SectionEnd

!macro ReadLanguage
  ${GetParameters} $1
  ${GetOptions} $1 "/Language=" $0
  ${If} $0 == zh_CN
    StrCpy $LANGUAGE ${LANG_SIMPCHINESE}
  ${ElseIf} $0 == en
    StrCpy $LANGUAGE ${LANG_ENGLISH}
  ${EndIf}
!macroend

!macro ReadScope name
  ClearErrors
  ${GetOptions} $1 "/${name}" $0
  ${IfNotThen} ${Errors} ${|} StrCpy $Scope ${name} ${|}
!macroend

Function .onInit
  !insertmacro ReadLanguage
  ${IfNot} ${AtLeastWin10}
    !insertmacro Fail ${FAILED} "$(OldWindows)"
  ${EndIf}
  StrCpy $AskedFolder $INSTDIR
  StrCpy $Scope CurrentUser
  ReadRegStr $0 HKLM "${UNINSTALL_KEY}" InstallLocation
  ReadRegStr $1 HKCU "${UNINSTALL_KEY}" InstallLocation
  ${If} $0 != ""
  ${AndIf} $1 == ""
    StrCpy $Scope AllUsers
  ${EndIf}
  ${GetParameters} $1
  !insertmacro ReadScope CurrentUser
  !insertmacro ReadScope AllUsers
  ${IfThen} ${Silent} ${|} Call UseScope ${|}
FunctionEnd

Function UseScope
  ${GetParameters} $1
  ${IfThen} $AskedFolder != "" ${|} StrCpy $1 "$1 /D=$AskedFolder" ${|}
  !insertmacro EnterScope "$EXEPATH" "/AllUsers $1"
  ReadRegStr $InstalledFolder SHCTX "${UNINSTALL_KEY}" InstallLocation
  ${If} $InstalledFolder != ""
    StrCpy $INSTDIR $InstalledFolder
  ${ElseIf} $AskedFolder != ""
    StrCpy $INSTDIR $AskedFolder
  ${ElseIf} $Scope == AllUsers
    StrCpy $INSTDIR "$PROGRAMFILES64\FaultLens"
  ${Else}
    StrCpy $INSTDIR "$LOCALAPPDATA\Programs\FaultLens"
  ${EndIf}
  !insertmacro ForOptions Recall
FunctionEnd

Function ShowScope
  !insertmacro MUI_HEADER_TEXT "$(ScopeTitle)" "$(ScopeSubtitle)"
  nsDialogs::Create 1018
  Pop $0
  ${NSD_CreateRadioButton} 0 4u 100% 14u "$(ForMe)"
  Pop $1
  ${NSD_CreateRadioButton} 0 22u 100% 14u "$(ForAll)"
  Pop $AllUsersButton
  ${NSD_CreateLabel} 0 54u 100% 40u "$(NoNetwork)"
  Pop $0
  ${IfThen} $Scope == AllUsers ${|} StrCpy $1 $AllUsersButton ${|}
  ${NSD_Check} $1
  nsDialogs::Show
FunctionEnd

Function LeaveScope
  ${NSD_GetState} $AllUsersButton $0
  StrCpy $Scope CurrentUser
  ${IfThen} $0 == ${BST_CHECKED} ${|} StrCpy $Scope AllUsers ${|}
  Call UseScope
FunctionEnd

Function SkipIfUpgrading
  ${IfThen} $InstalledFolder != "" ${|} Abort ${|}
FunctionEnd

Function un.onInit
  !insertmacro ReadLanguage
  StrCpy $Scope CurrentUser
  ReadRegStr $0 HKLM "${UNINSTALL_KEY}" InstallLocation
  ${IfThen} $0 == $INSTDIR ${|} StrCpy $Scope AllUsers ${|}
  !insertmacro EnterScope "${UNINSTALLER}" ""
FunctionEnd

; Only what setup wrote is removed, since the folder may hold the user's files too.
Section Uninstall
  !insertmacro AwaitClosedApp
  !insertmacro RemoveOptions
  Delete "$SMPROGRAMS\FaultLens.lnk"
  SetDetailsPrint textonly
  RMDir /r "$INSTDIR\runtime"
  RMDir /r "$INSTDIR\runtime.new"
  RMDir /r "$INSTDIR\runtime.old"
  Delete "$INSTDIR\faultlens.exe"
  Delete "${APP}"
  Delete "$INSTDIR\faultlens.ico"
  Delete "$INSTDIR\third-party-notices.txt"
  Delete "$INSTDIR\components.cdx.json"
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR"
  DeleteRegKey SHCTX "${UNINSTALL_KEY}"
  !insertmacro TellWindows
SectionEnd
