; The installer, for one user and with no administrator. `build` defines VERSION, STAGE and OUT.
; Exit codes: 0 done, 1 cancelled, 2 failed, 3 Excel or alphasheet is running and nothing was changed.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib ; LZMA would save a quarter of the size, and take several times as long to install
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include places.nsh

!define ADDIN "$APPDATA\Microsoft\Excel\XLSTART\alphasheet.xlam"
!define MENU "$SMPROGRAMS\alphasheet"
!define ROAMING "$APPDATA\alphasheet"

Name "alphasheet"
BrandingText "alphasheet ${VERSION}"
OutFile "${OUT}"

!define MUI_WELCOMEPAGE_TITLE "Install alphasheet"
!define MUI_WELCOMEPAGE_TEXT "alphasheet tells you how reliable a test is, in the spreadsheet where the scores \
    are.$\r$\n$\r$\nIt adds a Reliability tab to Excel, for you alone. It needs no administrator and no internet, \
    and your scores never leave this PC.$\r$\n$\r$\nClose Excel, then choose Install."
!define MUI_FINISHPAGE_TITLE "alphasheet is ready"
!define MUI_FINISHPAGE_TEXT "Open your scores in Excel, and choose Reliability > Analyse.$\r$\n$\r$\nOr right-click \
    a file or folder of scores, and choose Send to > alphasheet.$\r$\n$\r$\nThe Start menu has the app, a lesson \
    and an empty gradebook, under alphasheet."
!define MUI_FINISHPAGE_NOREBOOTSUPPORT
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running, or to an add-in that Excel has loaded.
!macro WaitUntilFree FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $0 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Excel or alphasheet is running. Close \
            alphasheet's window and every Excel window (and any EXCEL.EXE left in Task Manager), then \
            choose Retry." /SD IDCANCEL IDRETRY`
            SetErrorLevel 3
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro WaitUntilAllFree
    !insertmacro WaitUntilFree "${ADDIN}"
    !insertmacro WaitUntilFree "${PYTHON}\python.exe"
    !insertmacro WaitUntilFree "${PYTHON}\pythonw.exe"
!macroend

; Python says in a window of its own what went wrong, or in a file when all must be silent.
!macro RunPython ACTION
    StrCpy $1 ""
    ${If} ${Silent}
        StrCpy $1 '--log "$TEMP\alphasheet-${ACTION}.log"'
    ${EndIf}
    ClearErrors
    ExecWait '"${PYTHON}\pythonw.exe" ${DESKTOP} $1 ${ACTION}' $0
    ${If} ${Errors}
        StrCpy $0 "not started"
    ${EndIf}
!macroend

Section
    !insertmacro WaitUntilAllFree
    RMDir /r "${PYTHON}" ; so that nothing of an earlier version stays
    SetOutPath "${PYTHON}"
    File /r "${STAGE}/python/*"
    SetOutPath "${ROAMING}"
    File "${STAGE}/doctor.exe"
    CreateDirectory "${MENU}"
    CreateShortcut "${MENU}\alphasheet doctor.lnk" "${ROAMING}\doctor.exe"
    SetOutPath "$INSTDIR"
    File "${STAGE}/Lesson.xltx" "${STAGE}/Gradebook.xltx" "alphasheet.cmd"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${LISTING}" DisplayName "alphasheet"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    ; Without _?= the uninstaller starts a copy of itself, and exits with 0 at once.
    WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1

    ; With a console, since closing that window is what ends the app.
    CreateShortcut "${MENU}\alphasheet.lnk" "${PYTHON}\python.exe" "-m alphasheet open"
    CreateShortcut "${MENU}\alphasheet lesson.lnk" "$INSTDIR\Lesson.xltx"
    CreateShortcut "${MENU}\alphasheet gradebook.lnk" "$INSTDIR\Gradebook.xltx"
    CreateDirectory "$SENDTO"
    CreateShortcut "$SENDTO\alphasheet.lnk" "${PYTHON}\pythonw.exe" "${DESKTOP} fill"

    !insertmacro RunPython install
    ${If} $0 == "not started"
        Abort "Windows does not let programs run from $INSTDIR. Ask your IT staff."
    ${ElseIf} $0 != 0
        Abort "Excel did not get the add-in."
    ${EndIf}
SectionEnd

; A running program cannot delete itself. With /LAST, a copy waits for it to end, and does only that.
Function un.onInit
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/LAST" $1
    ${IfNot} ${Errors}
        ${For} $1 1 100
            ${IfThen} ${FileExists} "${PYTHON}" ${|} Quit ${|} ; it has been installed again meanwhile
            Delete "$INSTDIR\uninstall.exe"
            ${IfNotThen} ${FileExists} "$INSTDIR\uninstall.exe" ${|} ${Break} ${|}
            Sleep 100
        ${Next}
        RMDir "$INSTDIR"
        Quit
    ${EndIf}
FunctionEnd

; Files are removed by name and folders only if empty, so whatever else someone put there stays.
Section Uninstall
    !insertmacro WaitUntilAllFree
    !insertmacro RunPython uninstall
    ${If} $0 != 0
    ${AndIf} ${FileExists} "${ADDIN}"
        SetErrorLevel 2
        MessageBox MB_ICONEXCLAMATION "The add-in is left in Excel. To remove it, delete ${ADDIN}" /SD IDOK
    ${EndIf}
    RMDir /r "${PYTHON}"
    Delete "$INSTDIR\Lesson.xltx"
    Delete "$INSTDIR\Gradebook.xltx"
    Delete "$INSTDIR\alphasheet.cmd"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "${MENU}\alphasheet.lnk"
    Delete "${MENU}\alphasheet lesson.lnk"
    Delete "${MENU}\alphasheet gradebook.lnk"
    Delete "${MENU}\alphasheet doctor.lnk"
    RMDir "${MENU}"
    Delete "$SENDTO\alphasheet.lnk"
    Delete "${ROAMING}\doctor.exe"
    RMDir "${ROAMING}"
    DeleteRegKey HKCU "${LISTING}"
    ${If} ${FileExists} "$INSTDIR\uninstall.exe"
        Exec '"$INSTDIR\uninstall.exe" /S /LAST'
    ${EndIf}
SectionEnd
