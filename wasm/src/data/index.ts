/** Reading tables, records and LIBSVM's data files. @module widemargin/data */
export type { Question } from "../common/errors.ts";
export type { Grammar, Grams, Schema, SchemaColumn } from "../common/schema.ts";
export { type ColumnDescription, type CsvDescription, describeCsv, describeRecords } from "./describe.ts";
export { findDuplicates } from "./duplicates.ts";
export { DATA_LIMITS } from "./file.ts";
export { type LibsvmData, looksLikeLibsvm, readLibsvm, writeLibsvm } from "./libsvm-data.ts";
export type { UnseenCategory } from "./notes.ts";
export type { CsvFormat, CsvOptions, LibsvmDataOptions } from "./options.ts";
export { type CsvData, readCsv, readRecords } from "./read.ts";
export type { Records } from "./sources.ts";
