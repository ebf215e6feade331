' What every worksheet function does: hand its arguments to Python, and the answer to Excel.
Option Explicit
Option Private Module

Public Const BAD_INPUT As Long = vbObjectError + 514
Public Const NOT_INSTALLED As Long = vbObjectError + 515

Public Python As New Connection

Public Function Compute(ByVal functionName As String, ByVal arguments As Variant) As Variant
    Dim sent() As Variant, i As Long, answer As Variant, bottom As Long
    On Error GoTo Failed
    bottom = LowestRow(arguments)
    ReDim sent(0 To UBound(arguments) + 1)
    For i = 0 To UBound(arguments)
        If IsObject(arguments(i)) Then
            sent(i) = Packed(Clipped(arguments(i), bottom))
        Else
            sent(i) = arguments(i)
        End If
    Next i
    sent(UBound(sent)) = CallerSize()
    answer = Python.FunctionValue(functionName, sent)
    ' Python cannot return an error value, so it returns the error's text.
    If VarType(answer) = vbString Then
        If answer = "#VALUE!" Then
            answer = CVErr(xlErrValue)
        ElseIf answer = "#NUM!" Then
            answer = CVErr(xlErrNum)
        End If
    End If
    Compute = answer
    Exit Function
Failed:
    If Err.Number = BAD_INPUT Then
        Compute = CVErr(xlErrValue)
    Else
        Compute = CVErr(xlErrNA)
    End If
End Function

' A column of labels must keep the same rows as the scores beside it, whichever of them ends first.
Private Function LowestRow(ByVal arguments As Variant) As Long
    Dim i As Long, area As Object
    For i = 0 To UBound(arguments)
        If IsObject(arguments(i)) Then
            Set area = Clipped(arguments(i))
            If area.Row + area.Rows.Count - 1 > LowestRow Then LowestRow = area.Row + area.Rows.Count - 1
        End If
    Next i
End Function

' A range as (values, sheet name, first row, first column).
Private Function Packed(ByVal area As Object) As Variant
    Packed = Array(CellValues(area), area.Worksheet.Name, area.Row, area.Column)
End Function

' The rows and columns of a fixed array formula; 1 by 1 otherwise.
Private Function CallerSize() As Variant
    CallerSize = Array(1, 1)
    If TypeName(Application.Caller) = "Range" Then
        CallerSize = Array(Application.Caller.Rows.Count, Application.Caller.Columns.Count)
    End If
End Function
