export interface Capture {
  add(chunk: Buffer): void;
  text(): string;
}

/** Keeps the start and the end of a stream, where the command and its verdict are, and drops the middle. */
export function capture(maxBytes: number): Capture {
  const half = Math.floor(maxBytes / 2);
  const head: Buffer[] = [];
  let tail: Buffer[] = [];
  let tailBytes = 0;
  let total = 0;
  const lastHalf = (): Buffer => Buffer.concat(tail).subarray(-half);
  return {
    add(chunk) {
      const room = Math.max(half - total, 0);
      total += chunk.length;
      if (room > 0) head.push(chunk.subarray(0, room));
      tail.push(chunk.subarray(room));
      tailBytes += chunk.length;
      if (tailBytes > 2 * maxBytes) [tail, tailBytes] = [[lastHalf()], half];
    },
    text() {
      const dropped = total - 2 * half;
      const gap = Buffer.from(dropped > 0 ? `\n[${dropped} bytes of output left out.]\n` : '');
      return Buffer.concat([...head, gap, lastHalf()]).toString();
    },
  };
}
