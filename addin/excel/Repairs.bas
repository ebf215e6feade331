' Makes the formulas of a workbook from elsewhere use this copy of the add-in.
Option Explicit
Option Private Module

' Every workbook that opens is searched, so a huge one must not be read formula by formula.
Private Const MAX_SEARCHED As Long = 50000

' What cannot be repaired, such as a protected sheet, is left as it is.
' Another macro may be what opened the workbook, so each of Excel's settings is put back as it was.
Public Sub Repair(ByVal book As Object)
    Dim sheet As Object, found As New Collection, isLinked As Boolean
    Dim wasSaved As Boolean, hadEvents As Boolean, hadAlerts As Boolean, cancelKey As Long
    On Error Resume Next
    If book.IsAddin Then Exit Sub
    wasSaved = book.Saved
    hadEvents = Application.EnableEvents
    hadAlerts = Application.DisplayAlerts
    cancelKey = Application.EnableCancelKey
    ' Esc would end the macro with events or calculation switched off.
    Application.EnableCancelKey = xlDisabled
    If hadEvents Then Application.EnableEvents = False
    Application.DisplayAlerts = False
    isLinked = Relink(book)
    For Each sheet In book.Worksheets
        If Not sheet.ProtectContents Then Gather sheet, isLinked, found
    Next sheet
    If found.Count > 0 Then EnterAllAgain found
    Application.DisplayAlerts = hadAlerts
    If hadEvents Then Application.EnableEvents = True
    If wasSaved Then book.Saved = True
    Application.EnableCancelKey = cancelKey
End Sub

' Excel saves the add-in's full path in a workbook, and that path differs from PC to PC.
' True if the workbook has such a link.
Private Function Relink(ByVal book As Object) As Boolean
    Dim links As Variant, link As Variant, linked As String
    links = book.LinkSources(xlExcelLinks)
    If Not IsArray(links) Then Exit Function
    On Error Resume Next
    For Each link In links
        linked = LCase$(link)
        If ("\" & linked) Like "*[\/]{{addin_name}}" Then
            Relink = True
            If linked <> LCase$(ThisWorkbook.FullName) Then book.ChangeLink link, ThisWorkbook.FullName, xlLinkTypeExcelLinks
        End If
    Next link
End Function

' A formula that another program wrote may not find the add-in until it is entered again.
' In a workbook with a link they have found it, so those that show a value are left alone.
' SpecialCells raises an error when there are no such cells, and Repair goes on to the next sheet.
Private Sub Gather(ByVal sheet As Object, ByVal isLinked As Boolean, ByVal found As Collection)
    Dim suspects As Object, area As Object, cell As Object
    Set suspects = sheet.Cells.SpecialCells(xlCellTypeFormulas)
    If isLinked Or suspects.CountLarge > MAX_SEARCHED Then
        Set suspects = sheet.Cells.SpecialCells(xlCellTypeFormulas, xlErrors)
    End If
    If suspects.CountLarge > MAX_SEARCHED Then Exit Sub
    For Each area In suspects.Areas
        If CallsUs(area.Formula) Then
            For Each cell In area.Cells
                If CallsUs(cell.Formula) Then found.Add cell
            Next cell
        End If
    Next area
End Sub

' Takes one formula or an array of them.
Private Function CallsUs(ByVal texts As Variant) As Boolean
    Dim ours As Variant, one As Variant, entry As Variant, upper As String
    ours = Split(FUNCTION_NAMES, " ")
    If Not IsArray(texts) Then texts = Array(texts)
    For Each entry In texts
        upper = UCase$(entry)
        For Each one In ours
            If InStr(upper, one & "(") > 0 Then
                CallsUs = True
                Exit Function
            End If
        Next one
    Next entry
End Function

' Otherwise each entry would recalculate every volatile formula, and could fill the column of a table.
Private Sub EnterAllAgain(ByVal found As Collection)
    Dim cell As Object, wasAutomatic As Boolean, filledTables As Boolean
    On Error Resume Next
    wasAutomatic = (Application.Calculation = xlCalculationAutomatic)
    filledTables = Application.AutoCorrect.AutoFillFormulasInLists
    If wasAutomatic Then Application.Calculation = xlCalculationManual
    If filledTables Then Application.AutoCorrect.AutoFillFormulasInLists = False
    For Each cell In found
        EnterAgain cell
    Next cell
    If filledTables Then Application.AutoCorrect.AutoFillFormulasInLists = True
    If wasAutomatic Then Application.Calculation = xlCalculationAutomatic
End Sub

Private Sub EnterAgain(ByVal cell As Object)
    Dim block As Object
    ' In a cell formatted as Text, what is entered stops being a formula.
    If cell.NumberFormat = "@" Then Exit Sub
    On Error Resume Next
    If cell.HasArray Then
        Set block = cell.CurrentArray
        If cell.Row = block.Row And cell.Column = block.Column Then block.FormulaArray = cell.FormulaArray
    Else
        ' Formula2 keeps a formula spilling. Excel before 2021 lacks it, which is error 438.
        cell.Formula2 = cell.Formula2
        If Err.Number = 438 Then cell.Formula = cell.Formula
    End If
End Sub
