' Starts Python and calls it.
' Which Python is read from one file in the user's profile. No workbook has any say in it.
' This is a class because a formula or a shape may call a plain module's procedures by name, even hidden ones.
'
' The build copies the declaration of xlwings' library, and this notice, from the installed xlwings.
'
{{xlwings_notice}}
Option Explicit

Private Declare PtrSafe Function LoadLibraryA Lib "kernel32" (ByVal fileName As String) As LongPtr
#If Win64 Then
    Private Const LIBRARY_NAME As String = "{{library_64}}"
    Private {{declaration_64}}
#Else
    Private Const LIBRARY_NAME As String = "{{library_32}}"
    Private {{declaration_32}}
#End If

Private Const ACTIONS As String = "alphasheet.hosts.excel.actions"
Private Const CONNECT As Long = 1
Private Const DISCONNECT As Long = -1
Private Const NO_PYTHON As Long = vbObjectError + 513
Private Const SETTINGS_FILE As String = "%USERPROFILE%\{{settings_file}}"

Private startLine As String
Private starts As Long
Private hasPages As Boolean
Private lastFailure As String
Private retryAfter As Date

Public Function FunctionValue(ByVal functionName As String, ByVal arguments As Variant) As Variant
    FunctionValue = CallPython("alphasheet.hosts.udfs", functionName, arguments)
End Function

' Python answers with the parts of `Answer` in actions.py. A message without a file is a failure.
Public Function Ask(ByVal action As String, ByVal arguments As Variant) As Variant
    Dim answer As Variant, hadAlerts As Boolean, status As Variant, code As Long, reason As String
    hadAlerts = Application.DisplayAlerts
    status = Application.StatusBar
    Application.StatusBar = "alphasheet is working..."
    ' During a long job Excel would keep saying that it is waiting for another program.
    Application.DisplayAlerts = False
    On Error Resume Next
    answer = CallPython(ACTIONS, action, arguments)
    code = Err.Number
    reason = Err.Description
    On Error GoTo 0
    Application.DisplayAlerts = hadAlerts
    Application.StatusBar = status
    If code = NOT_INSTALLED Then Err.Raise code, , reason
    If code <> 0 Then Err.Raise NO_PYTHON, , reason
    If answer(0) = "" And answer(1) <> "" Then Err.Raise BAD_INPUT, , answer(1)
    Ask = answer
End Function

' Excel opens the page, since a browser that Python started would be ended along with Python.
Public Sub ShowPage(ByVal page As Variant)
    hasPages = True
    CreateObject("Shell.Application").ShellExecute page
End Sub

' Python deletes the workbook that it last made and, when Excel closes, the pages.
Public Sub Tidy(ByVal isClosing As Boolean)
    On Error Resume Next
    If hasPages Or Not isClosing Then CallPython ACTIONS, "tidy", Array(isClosing)
End Sub

' xlwings is not told of the workbook: it would look in it for sheets of Python code.
Private Function CallPython(ByVal moduleName As String, ByVal functionName As String, ByVal arguments As Variant) As Variant
    CallPython = PythonServer().CallUDF(moduleName, functionName, arguments)
End Function

' xlwings' library keeps one Python running, restarts it if it has died, and ends it with Excel.
Private Function PythonServer() As Object
    Dim answer As Variant
    ' After a failed start, the other cells of the same recalculation do not each wait for their own.
    If Now < retryAfter Then Err.Raise NO_PYTHON, , lastFailure
    If startLine <> "" Then
        If XLPyDLLActivateAuto(answer, startLine, CONNECT) = 0 Then
            Set PythonServer = answer
            Exit Function
        End If
        XLPyDLLActivateAuto answer, startLine, DISCONNECT
    End If
    Prepare
    If XLPyDLLActivateAuto(answer, startLine, CONNECT) <> 0 Then
        startLine = ""
        retryAfter = DateAdd("s", 15, Now)
        lastFailure = "Python did not start. " & answer
        Err.Raise NO_PYTHON, , lastFailure
    End If
    Set PythonServer = answer
End Function

' The add-in follows a roaming profile to other PCs, and Python does not.
Private Sub Prepare()
    Dim libraryPath As String, interpreter As String
    interpreter = Setting("INTERPRETER_WIN")
    If Not CreateObject("Scripting.FileSystemObject").FileExists(interpreter) Then
        Err.Raise NOT_INSTALLED, , "{{not_installed}}"
    End If
    libraryPath = Setting("DLL_FOLDER") & "\" & LIBRARY_NAME
    If LoadLibraryA(libraryPath) = 0 Then Err.Raise NO_PYTHON, , "Excel could not load " & libraryPath & "."
    ' Each different line gets a class id of its own. COM may still hold the id of a Python that was killed.
    starts = starts + 1
    startLine = """" & interpreter & """ {{server_arguments}} $(CLSID) " & starts
End Sub

' A line of the file is "KEY","value". Empty if the file or the line is missing.
Private Function Setting(ByVal key As String) As String
    Dim files As Object, stream As Object, filePath As String, parts As Variant
    filePath = CreateObject("WScript.Shell").ExpandEnvironmentStrings(SETTINGS_FILE)
    Set files = CreateObject("Scripting.FileSystemObject")
    If files.FileExists(filePath) Then
        Set stream = files.OpenTextFile(filePath)
        Do Until stream.AtEndOfStream
            parts = Split(stream.ReadLine, """")
            If UBound(parts) = 4 Then
                If parts(1) = key Then Setting = parts(3)
            End If
        Loop
        stream.Close
    End If
End Function
