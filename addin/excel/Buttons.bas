' The ribbon. Python answers each button with a file: a page, or a workbook of which Excel opens an unsaved copy.
Option Explicit

Private Const FOLDER_PICKER As Long = 4
' A MsgBox shows about 1,024 characters, depending on their width, and drops the rest.
Private Const LONGEST_MESSAGE As Long = 900
' The parts of Python's answer.
Private Const ITS_FILE As Long = 0
Private Const ITS_MESSAGE As Long = 1
Private Const ITS_REPLACED As Long = 2
Private Const ITS_RETIRED As Long = 3
Private Const ITS_QUESTION As Long = 4
Private Const ITS_SHEET As Long = 5
Private Const ITS_CELLS As Long = 6

' A button's tag is the name of its action.
Public Sub AlphasheetButton(ByVal control As Object)
    On Error GoTo Failed
    Select Case control.Tag
        Case "analyse"
            AnalyseScores
        Case "page", "slips"
            ShowPage control.Tag
        Case "fill_folder"
            FillFolder
        Case Else
            Repair Opened(Python.Ask(control.Tag, Array()))
    End Select
    Exit Sub
Failed:
    ShowFailure Err.Number, Err.Description
End Sub

' A menu item's tag is the name of its template.
Public Sub AlphasheetTemplate(ByVal control As Object)
    On Error GoTo Failed
    Repair Opened(Python.Ask("template", Array(control.Tag)))
    Exit Sub
Failed:
    ShowFailure Err.Number, Err.Description
End Sub

Private Sub AnalyseScores()
    Dim scores As Variant, book As Object, answer As Variant, report As Object, joins As Boolean, picks As String
    scores = Selected()
    Set book = Application.Selection.Worksheet.Parent
    joins = TakesSheets(book)
    Do
        answer = Python.Ask("analyse", Array(scores, picks, joins, False))
        If answer(ITS_CELLS) = "" Then Exit Do
        If Not AddPick(picks, answer) Then Exit Sub
    Loop
    If answer(ITS_QUESTION) <> "" Then
        If Say(answer(ITS_QUESTION), vbYesNo + vbQuestion) <> vbYes Then
            answer = Python.Ask("analyse", Array(scores, picks, joins, True))
        End If
    End If
    Set report = Opened(answer)
    If joins Then
        MoveInto book, report, answer(ITS_REPLACED)
        Retire book, answer(ITS_RETIRED)
    End If
    Tell answer
End Sub

Private Sub ShowPage(ByVal action As String)
    Dim scores As Variant, answer As Variant, picks As String
    scores = Selected()
    Do
        answer = Python.Ask(action, Array(scores, picks))
        If answer(ITS_CELLS) = "" Then Exit Do
        If Not AddPick(picks, answer) Then Exit Sub
    Loop
    Python.ShowPage answer(ITS_FILE)
End Sub

' `picks` has what the user gave in each range box, with spaces between. False if they cancel this one.
Private Function AddPick(ByRef picks As String, ByVal answer As Variant) As Boolean
    Dim blocks As String
    blocks = Picked(answer(ITS_QUESTION), answer(ITS_SHEET), answer(ITS_CELLS))
    picks = picks & blocks & " "
    AddPick = (blocks <> "")
End Function

' A Setup sheet that had to stay beside its successor stops counting: it gets the mark of a report.
Private Sub Retire(ByVal book As Object, ByVal titles As String)
    Dim title As Variant, sheet As Object
    For Each title In Split(titles, "/")
        Set sheet = book.Worksheets(title)
        sheet.Names.Add Name:="{{report_mark}}", RefersTo:="='" & Replace(title, "'", "''") & "'!$A$1", Visible:=False
        sheet.Names("{{setup_mark}}").Delete
    Next title
End Sub

' A CSV file keeps only the active sheet when it is saved, so a report put in it could replace the scores.
Private Function TakesSheets(ByVal book As Object) As Boolean
    Select Case book.FileFormat
        Case xlOpenXMLWorkbook, xlOpenXMLWorkbookMacroEnabled, xlExcel12
            TakesSheets = Not book.ProtectStructure
    End Select
End Function

' The new sheets take the place of the earlier ones, whose titles have a slash between them.
' If a step fails, the report stays open as a workbook of its own, with all that the Setup sheet held.
Private Sub MoveInto(ByVal book As Object, ByVal report As Object, ByVal replaced As String)
    Dim title As Variant, shown As String, hadAlerts As Boolean, code As Long, reason As String
    shown = report.ActiveSheet.Name
    hadAlerts = Application.DisplayAlerts
    Application.DisplayAlerts = False
    On Error GoTo Done
    For Each title In Split(replaced, "/")
        book.Worksheets(title).Delete
    Next title
    report.Worksheets.Copy After:=book.Sheets(book.Sheets.Count)
    report.Close SaveChanges:=False
    book.Activate
    ' Sheets copied together are selected together, and typing would then change them all.
    book.Worksheets(shown).Select
Done:
    code = Err.Number
    reason = Err.Description
    Application.DisplayAlerts = hadAlerts
    On Error GoTo 0
    If code <> 0 Then Err.Raise BAD_INPUT, , "The report is a workbook of its own, since Excel could not add its sheets: " & reason
End Sub

Private Sub FillFolder()
    Dim picker As Object, answer As Variant
    Set picker = Application.FileDialog(FOLDER_PICKER)
    picker.Title = "Choose the folder with the gradebooks"
    If picker.Show = 0 Then Exit Sub
    answer = Python.Ask("fill_folder", Array(picker.SelectedItems(1)))
    Opened answer
    Tell answer
End Sub

Private Function Opened(ByVal answer As Variant) As Object
    Set Opened = Application.Workbooks.Add(answer(ITS_FILE))
    Python.Tidy False
End Function

Private Sub Tell(ByVal answer As Variant)
    If answer(ITS_MESSAGE) <> "" Then Say answer(ITS_MESSAGE), vbInformation
End Sub

Private Sub ShowFailure(ByVal code As Long, ByVal message As String)
    If code <> BAD_INPUT And code <> NOT_INSTALLED Then message = Left$(message, 800) & vbLf & vbLf & "{{doctor}}"
    Say message, vbExclamation
End Sub

' A long message goes on in further boxes, of which the last has the buttons. Cancel skips the rest.
Private Function Say(ByVal message As String, ByVal buttons As Long) As Long
    Dim shown As Long
    Do While Len(message) > LONGEST_MESSAGE
        shown = InStrRev(message, vbLf, LONGEST_MESSAGE)
        If shown < LONGEST_MESSAGE \ 2 Then shown = InStrRev(message, " ", LONGEST_MESSAGE)
        If shown < LONGEST_MESSAGE \ 2 Then shown = LONGEST_MESSAGE
        Say = MsgBox(Left$(message, shown) & vbLf & "(continued)", vbOKCancel + vbInformation, "alphasheet")
        If Say = vbCancel Then Exit Function
        message = Mid$(message, shown + 1)
    Loop
    Say = MsgBox(message, buttons, "alphasheet")
End Function
