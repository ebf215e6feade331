// What the page and Python say to each other. Rows, columns and sheets are counted from 0.

export interface Connection {
  givenFiles(): Promise<File[]>;
  send(message: Blob, onProgress: (text: string) => void): Promise<Uint8Array<ArrayBuffer>>;
  /** Ends the work in hand. Python forgets its file. */
  stop(): Promise<void>;
}

export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface Sheet {
  name: string;
  hidden: boolean;
  height: number;
  /** Of each column, in characters. */
  widths: number[];
}

export type Scope = "file" | "table" | "column" | "row";

/** A value with its wording. */
export type Worded = [string, string];

export interface Field {
  scope: Scope;
  name: string;
  label: string;
  help: string;
  example: string;
  /** None where it is typed. */
  choices: Worded[];
  isSwitch: boolean;
}

/** Whatever has controls: the text of each field that has a value, and the fields to show unasked. */
export interface Subject {
  values: Record<string, string>;
  shown: string[];
}

/** A column or a row of a table, as seen with the students in rows. */
export interface Line extends Subject {
  name: string;
  /** Null for an item that is gathered from many cells. */
  at: number | null;
  role: string;
  label: string;
  reason: string;
  doubtful: boolean;
}

export interface Table extends Subject {
  sheet: number;
  name: string;
  proposal: string;
  extent: Area;
  /** The students are the sheet's columns. */
  turned: boolean;
  header: number | null;
  columns: Line[];
  rows: Line[];
  /** Stands for each of the other rows. */
  student: Line;
  reasons: Record<string, string>;
  suggestions: Record<string, Worded[]>;
  unknownWords: string[];
  /** The sheet's row and column to show first, or −1. */
  firstDoubt: [number, number];
}

export interface Remedy {
  when: string;
  setting: string;
  values: string[];
}

export interface Button {
  label: string;
  remedy: Remedy;
  scope: Scope;
  /** The control to go to, where only the user knows the value. */
  field: [Scope, string] | null;
}

export interface Finding {
  text: string;
  severity: string;
  items: string[];
  buttons: Button[];
  table: number | null;
  /** Its number in the report, if it has evidence. */
  evidence: number | null;
  /** Those whose points are not known, each with what is proposed for it, or "". */
  words: [string, string][];
}

export interface Report {
  name: string;
  size: string;
  file: string;
  table: number | null;
  summary: Finding[];
  notes: Finding[];
  tabs: Worded[];
}

export interface Download {
  what: string;
  title: string;
  about: string;
  warning: string;
}

export interface View {
  /** All that the user has said. Only Python looks inside. */
  choices: object | null;
  /** Null for a comparison, which has no tables either. */
  file: Subject | null;
  tables: Table[];
  refusal: Finding | null;
  question: { findings: Finding[]; hasProposal: boolean } | null;
  reports: Report[];
  downloads: Download[];
}

export interface Students {
  captions: string[];
  columns: { heading: string; isText: boolean }[];
  /** Each cell's text, with its classes. */
  rows: [string, string][][];
  found: number;
  of: number;
}

/** An open file, or a comparison of several. */
export interface Book {
  id: string;
  name: string;
  file: File | null;
  /** The file's bytes when it was first read. A browser refuses to read it again once it has changed. */
  content: Blob | null;
  /** The files of a comparison. */
  members: Book[];
  sheets: Sheet[];
  view: View | null;
  /** Why it could not be read, in a list of files. */
  problem: string;
  /** The choices before each step, and after each step that was undone. */
  past: (object | null)[];
  future: (object | null)[];
  /** The choices that a download holds. */
  saved: object | null;
}

/** What is selected: a table, some of its columns or rows, or cells of the sheet. */
export type Selected =
  { scope: "table" } | { scope: "column" | "row"; lines: Line[] } | { scope: "cells"; address: string };
