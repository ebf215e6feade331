' Listens for workbooks being opened.
Option Explicit

Private WithEvents Host As Application
Private helpRegistered As Boolean
Private repairLater As Object

Private Sub Workbook_Open()
    Dim book As Object
    Set Host = Application
    For Each book In Application.Workbooks
        Repair book
    Next book
End Sub

Private Sub Workbook_BeforeClose(Cancel As Boolean)
    Python.Tidy True
End Sub

' After Enable Editing, Excel may refuse changes until the workbook is active.
Private Sub Host_WorkbookOpen(ByVal Wb As Workbook)
    On Error Resume Next
    Repair Wb
    If Application.ProtectedViewWindows.Count > 0 Then Set repairLater = Wb
End Sub

Private Sub Host_WorkbookActivate(ByVal Wb As Workbook)
    If Wb Is repairLater Then
        Set repairLater = Nothing
        Repair Wb
    End If
    ' Help cannot be registered while Excel has no workbook, as when it starts.
    If helpRegistered Then Exit Sub
    helpRegistered = True
    RegisterHelp Wb
End Sub
