' Reading a range: how much of it, and its values.
Option Explicit
Option Private Module

Private Const MAX_CELLS As Double = {{max_cells}}
Private Const WHOLE_ROW As Double = 16384
Private Const OVERFLOW As Long = 6

' Whole rows and columns end where the contents do, or at the row `bottom` if that is further down.
' The top left corner never moves.
Public Function Clipped(ByVal area As Object, Optional ByVal bottom As Long = 0) As Object
    Dim filled As Object, rowCount As Long
    If area.Areas.Count > 1 Then Err.Raise BAD_INPUT, , "Select one block of cells, not several."
    If area.CountLarge >= WHOLE_ROW Then
        Set filled = Trimmed(area)
        rowCount = AtMost(area.Rows.Count, bottom - area.Row + 1)
        If rowCount < filled.Rows.Count Then rowCount = filled.Rows.Count
        Set area = area.Resize(rowCount, filled.Columns.Count)
    End If
    If area.CountLarge > MAX_CELLS Then
        Err.Raise BAD_INPUT, , "That is more than the limit of " & MAX_CELLS & " cells. Select only the scores."
    End If
    Set Clipped = area
End Function

' Such as B2:D9,F2:F9. Address itself stops at about 255 characters, and gives one cell without a colon.
Public Function Addresses(ByVal chosen As Object) As String
    Dim block As Object, area As Object, corners As String
    For Each block In chosen.Areas
        Set area = Clipped(block)
        corners = area.Cells(1, 1).Address(False, False) & ":" & area.Cells(area.Rows.Count, area.Columns.Count).Address(False, False)
        If Addresses = "" Then Addresses = corners Else Addresses = Addresses & "," & corners
    Next block
End Function

' The area without its empty rows at the bottom and empty columns at the right.
' UsedRange only narrows the search, since it takes in cells that are merely formatted.
' Find is not used: it passes over filtered rows, and changes the user's Find dialog.
Public Function Trimmed(ByVal area As Object) As Object
    Dim used As Object, rowCount As Long, columnCount As Long
    Set used = area.Worksheet.UsedRange
    rowCount = AtMost(area.Rows.Count, used.Row + used.Rows.Count - area.Row)
    columnCount = AtMost(area.Columns.Count, used.Column + used.Columns.Count - area.Column)
    Set area = area.Resize(rowCount, columnCount)
    Set Trimmed = area.Resize(LastFilled(area, True), LastFilled(area, False))
End Function

Private Function AtMost(ByVal asked As Long, ByVal available As Long) As Long
    AtMost = asked
    If available < asked Then AtMost = available
    If AtMost < 1 Then AtMost = 1
End Function

' The last row or column with anything in it, by bisection. It is usually the very last, so that is tried first.
Private Function LastFilled(ByVal area As Object, ByVal ofRows As Boolean) As Long
    Dim low As Long, high As Long, probe As Long, rest As Object
    low = 1
    If ofRows Then high = area.Rows.Count Else high = area.Columns.Count
    probe = high
    Do While low < high
        If ofRows Then
            Set rest = area.Rows(probe).Resize(high - probe + 1, area.Columns.Count)
        Else
            Set rest = area.Columns(probe).Resize(area.Rows.Count, high - probe + 1)
        End If
        If Application.WorksheetFunction.CountA(rest) > 0 Then low = probe Else high = probe - 1
        probe = (low + high + 1) \ 2
    Loop
    LastFilled = low
End Function

' Value overflows if one cell is formatted as a date and holds a number that is none. Value2 never does, but it
' gives every date as a number, which would pass for a score. So only such a cell keeps its Value2.
Public Function CellValues(ByVal area As Object) As Variant
    Dim values As Variant, j As Long
    If Not TryValue(area, values) Then
        values = area.Value2
        If IsArray(values) Then
            For j = 1 To UBound(values, 2)
                RestoreDates area.Columns(j), values, j
            Next j
        End If
    End If
    CellValues = values
End Function

Private Sub RestoreDates(ByVal part As Object, ByRef values As Variant, ByVal j As Long)
    Dim whole As Variant, one As Variant, i As Long
    TryValue part, whole
    For i = 1 To UBound(values, 1)
        If IsArray(whole) Then
            values(i, j) = whole(i, 1)
        ElseIf TryValue(part.Cells(i, 1), one) Then
            values(i, j) = one
        End If
    Next i
End Sub

' False if it overflows. Any other error is the caller's.
Private Function TryValue(ByVal area As Object, ByRef values As Variant) As Boolean
    On Error GoTo Failed
    values = area.Value
    TryValue = True
    Exit Function
Failed:
    If Err.Number <> OVERFLOW Then Err.Raise Err.Number, , Err.Description
End Function
