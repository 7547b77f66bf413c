/** A stretch of text, and the class that colours it. */
export type Color = { from: number; to: number; className: string };

/** For a format with a language of its own, which no editor knows. */
export interface Highlighting {
  /** Of its files, without the dot. */
  extension: string;
  lineComment: string;
  colors(text: string): Iterable<Color>;
}
