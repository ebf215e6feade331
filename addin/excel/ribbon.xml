<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="alphasheetTab" label="Reliability">
        <group id="alphasheetScores" label="Scores">
          <button id="alphasheetAnalyse" tag="analyse" onAction="AlphasheetButton"
                  label="Analyse" size="large" imageMso="FunctionWizard"
                  screentip="How reliable is this test?"
                  supertip="Adds a report, and a Setup sheet that shows how the scores were read. Select the scores first, or click one cell and alphasheet finds them, and asks if it is unsure. After changing the Setup sheet, press Analyse again."/>
          <button id="alphasheetPage" tag="page" onAction="AlphasheetButton"
                  label="Report Page" size="large" imageMso="WebPagePreview"
                  screentip="The report with pictures"
                  supertip="Opens the report in your browser, to read, print or save. It names no student, and needs no internet."/>
          <button id="alphasheetSlips" tag="slips" onAction="AlphasheetButton"
                  label="Student Slips" size="large" imageMso="FilePrintPreview"
                  screentip="A page to hand to each student"
                  supertip="Opens a page for each student in your browser, ready to print. It says nothing of anyone else."/>
          <button id="alphasheetFill" tag="fill_folder" onAction="AlphasheetButton"
                  label="Fill a Folder" size="large" imageMso="FileOpen"
                  screentip="Analyse every gradebook in a folder"
                  supertip="Writes a copy of each gradebook with a report in it, and a summary. Your files are not changed."/>
          <menu id="alphasheetNew" label="New Workbook" size="large" imageMso="FileNew">
            <button id="alphasheetGradebook" tag="gradebook" onAction="AlphasheetTemplate" label="Gradebook"/>
            <button id="alphasheetBooklets" tag="booklets" onAction="AlphasheetTemplate" label="Test in Booklets"/>
            <button id="alphasheetDemo" tag="demo" onAction="AlphasheetTemplate" label="Lesson: Reliability with Gaps"/>
          </menu>
        </group>
        <group id="alphasheetAbout" label="alphasheet">
          <button id="alphasheetCheck" tag="self_check" onAction="AlphasheetButton"
                  label="Self-check" size="large" imageMso="AcceptInvitation"
                  screentip="Does the add-in work?"
                  supertip="Shows each function beside the value it should give."/>
          <button id="alphasheetHelp" tag="show_help" onAction="AlphasheetButton"
                  label="Help" size="large" imageMso="Help"
                  screentip="The functions and their arguments"/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
