/** In the helper that esbuild makes async generators with: the way in which one goes on after an `await`. */
const RESUMING = /(\(\w+ === "return")( \? \w+ : "next", (\w+\[1\]) \?)/;

/**
 * When a loop leaves an async generator early, that helper returns again at the first `await` of a `finally`, and so
 * skips the rest of the block. Only a `yield*` needs the second return.
 */
export const withWholeFinally = (code: string): string => code.replace(RESUMING, '$1 && $3$2');
