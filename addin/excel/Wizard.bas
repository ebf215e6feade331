' The help in Excel's function wizard. The build fills it in from the table of functions.
Option Explicit
Option Private Module

Public Const FUNCTION_NAMES As String = "{{function_names}}"

' Excel may refuse to describe the functions of a hidden workbook. Then the add-in is shown for a moment.
Public Sub RegisterHelp(ByVal activeBook As Object)
    Dim wasUpdating As Boolean
    On Error Resume Next
    DescribeAll
    If Err.Number <> 0 Then
        wasUpdating = Application.ScreenUpdating
        Application.ScreenUpdating = False
        ThisWorkbook.IsAddin = False
        DescribeAll
        ThisWorkbook.IsAddin = True
        activeBook.Activate
        Application.ScreenUpdating = wasUpdating
    End If
    ThisWorkbook.Saved = True
End Sub

Private Sub DescribeAll()
{{descriptions}}
End Sub

Private Sub Describe(ByVal functionName As String, ByVal summary As String, ByVal argumentHelp As Variant)
    Application.MacroOptions Macro:="'" & ThisWorkbook.Name & "'!" & functionName, _
        Description:=summary, Category:="alphasheet", ArgumentDescriptions:=argumentHelp
End Sub
