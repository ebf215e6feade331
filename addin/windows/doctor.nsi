; The doctor in the Start menu. A roaming profile takes the menu and the add-in to other PCs, but not Python.
; So this small program roams with them, and says so where Python is missing. `build` defines OUT.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true

!include FileFunc.nsh
!include LogicLib.nsh
!include places.nsh

Name "alphasheet"
Caption "alphasheet doctor"
OutFile "${OUT}"

Function .onInit
    ${If} ${FileExists} "${PYTHON}\pythonw.exe"
        ${GetParameters} $1
        ExecWait '"${PYTHON}\pythonw.exe" ${DESKTOP} doctor $1' $0
        SetErrorLevel $0
    ${Else}
        MessageBox MB_ICONEXCLAMATION "alphasheet's Python is not on this PC: each PC needs its own. Close \
            Excel and run alphasheet's installer here." /SD IDOK
        SetErrorLevel 4
    ${EndIf}
    Quit
FunctionEnd

Section
SectionEnd
