/** The tables whose `path` is a program's real path, and so must follow it when it moves. */
export const TABLES_BY_PATH = ['working_copies', 'workspaces', 'unsaved_edits', 'origins', 'added_files'];
