/** A file of the user's, as the host made it known. The window never sees or sends a path. */
export interface FileHandle {
  handle: string;
  name: string;
}

/** A file that the engine made, for the host to save where the user wants it. */
export interface Download {
  handle: string;
  name: string;
}
