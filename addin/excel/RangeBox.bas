' When Python cannot prove which cells are the scores, the user confirms or corrects them in Excel's range box.
Option Explicit
Option Private Module

Private Const A_RANGE As Long = 8

' Selects the proposed cells and asks. Gives the cells that were picked, or "" for Cancel.
' The user's own selection comes back, since the next button would take ours for theirs.
Public Function Picked(ByVal prompt As String, ByVal title As String, ByVal blocks As String) As String
    Dim before As Object, sheet As Object, theirs As Object, proposed As Object, chosen As Object, offered As String
    Set before = Application.Selection
    Set sheet = before.Worksheet.Parent.Worksheets(title)
    sheet.Select
    Set theirs = Application.Selection
    Set proposed = sheet.Range(blocks)
    proposed.Select
    ' The box reads what is in it as if it were typed: with the user's list separator and reference style.
    offered = proposed.AddressLocal(True, True, Application.ReferenceStyle)
    ' Cancel gives False, which cannot be Set.
    On Error Resume Next
    Set chosen = Application.InputBox(Prompt:=prompt, Title:="alphasheet", Default:=offered, Type:=A_RANGE)
    sheet.Parent.Activate
    sheet.Select
    theirs.Select
    On Error GoTo 0
    before.Worksheet.Select
    If chosen Is Nothing Then Exit Function
    If chosen.Worksheet.Name <> sheet.Name Or chosen.Worksheet.Parent.Name <> sheet.Parent.Name Then
        Err.Raise BAD_INPUT, , "Those cells are not on " & title & ". For scores elsewhere, select them first, and then press the button."
    End If
    Picked = Addresses(chosen)
End Function
