' The workbook with the scores, as Python gets it: its cells, so that it need not be saved, or even have a file.
Option Explicit
Option Private Module

' Another sheet may hold the key or the Setup. One with more cells than this would take seconds to hand over.
Private Const MAX_OTHER_CELLS As Double = 2000000
Private Const FORM_CONTROL As Long = 8

' (the active sheet's title, the selection or "", every worksheet, what its names and charts refer to, its chart sheets,
' the names of its Excel Tables)
Public Function Selected() As Variant
    Dim area As Object, book As Object, chosen As String, packed() As Variant, i As Long
    Dim chart As Object, chartTitles As String
    If TypeName(Application.Selection) <> "Range" Then
        Err.Raise BAD_INPUT, , "Open the sheet with the scores and click a cell in it. In Protected View, choose Enable Editing first."
    End If
    Set area = Application.Selection
    Set book = area.Worksheet.Parent
    ' One cell, merged or not, stands for the whole sheet.
    If area.Address <> area.Cells(1, 1).MergeArea.Address Then chosen = Addresses(area)
    ReDim packed(0 To book.Worksheets.Count - 1)
    For i = 0 To UBound(packed)
        packed(i) = PackedSheet(book.Worksheets(i + 1), area, chosen <> "")
    Next i
    For Each chart In book.Charts
        chartTitles = chartTitles & chart.Name & "/"
    Next chart
    Selected = Array(area.Worksheet.Name, chosen, packed, Dependents(book), chartTitles, TableNames(book))
End Function

' With spaces between them, which no table's name has.
Private Function TableNames(ByVal book As Object) As String
    Dim sheet As Object, listing As Object
    For Each sheet In book.Worksheets
        For Each listing In sheet.ListObjects
            TableNames = TableNames & listing.Name & " "
        Next listing
    Next sheet
End Function

' (title, is hidden, its own names, how many things are attached, values, formulas), less the last two if too large.
' The cells are from A1 on, as they would be in a file.
Private Function PackedSheet(ByVal sheet As Object, ByVal area As Object, ByVal isChosen As Boolean) As Variant
    Dim whole As Object, block As Object, isHidden As Boolean, values As Variant, texts As Variant
    isHidden = (sheet.Visible <> xlSheetVisible)
    Set whole = Trimmed(sheet.Range(sheet.Cells(1, 1), sheet.UsedRange))
    If whole.CountLarge > MAX_OTHER_CELLS Then
        If sheet.Name <> area.Worksheet.Name Then
            PackedSheet = Array(sheet.Name, isHidden, Listed(sheet.Names), Attached(sheet))
            Exit Function
        End If
        If isChosen Then
            Set whole = sheet.Cells(1, 1)
            For Each block In area.Areas
                Set whole = sheet.Range(whole, Clipped(block))
            Next block
        End If
        Set whole = Clipped(whole)
    End If
    values = CellValues(whole)
    texts = values
    ' A protected sheet may hide its formulas.
    On Error Resume Next
    texts = whole.Formula
    On Error GoTo 0
    PackedSheet = Array(sheet.Name, isHidden, Listed(sheet.Names), Attached(sheet), values, texts)
End Function

' The arrows of filters and drop-down lists are shapes too, but nobody attached them.
Private Function Attached(ByVal sheet As Object) As Long
    Dim shape As Object, things As Long
    On Error Resume Next
    For Each shape In sheet.Shapes
        If shape.Type <> FORM_CONTROL Then
            things = things + 1
        ElseIf shape.FormControlType <> xlDropDown Then
            things = things + 1
        End If
    Next shape
    things = things + sheet.ListObjects.Count + sheet.PivotTables.Count
    things = things + sheet.CommentsThreaded.Count
    Attached = things
End Function

' A line for each name: the name, a tab, and what it refers to.
Private Function Listed(ByVal definedNames As Object) As String
    Dim defined As Object
    On Error Resume Next
    For Each defined In definedNames
        Listed = Listed & defined.Name & vbTab & defined.RefersTo & vbLf
    Next defined
End Function

' Lines like those of Listed, for whatever else would break if a sheet went. Not every chart tells its formula.
Private Function Dependents(ByVal book As Object) As String
    Dim sheet As Object, part As Object, lines As String
    On Error Resume Next
    lines = Listed(book.Names)
    For Each sheet In book.Worksheets
        For Each part In sheet.ChartObjects
            lines = lines & Plotted(sheet.Name, part.Chart)
        Next part
        For Each part In sheet.PivotTables
            lines = lines & sheet.Name & "!" & vbTab & part.SourceData & vbLf
        Next part
    Next sheet
    For Each part In book.Charts
        lines = lines & Plotted(part.Name, part)
    Next part
    Dependents = lines
End Function

Private Function Plotted(ByVal title As String, ByVal chart As Object) As String
    Dim series As Object
    On Error Resume Next
    For Each series In chart.SeriesCollection
        Plotted = Plotted & title & "!" & vbTab & series.Formula & vbLf
    Next series
End Function
