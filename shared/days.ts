/** When a day of the user's own calendar begins, and when the next does. Nothing unless it is a real YYYY-MM-DD. */
export function spanOfDay(text: string): { since: number; until: number } | undefined {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return undefined;
  const start = new Date(`${text}T00:00`);
  // The parser rolls 30 February over into March.
  if (start.getDate() !== Number(text.slice(-2))) return undefined;
  const noonOfNext = new Date(start).setHours(36);
  return { since: start.getTime(), until: new Date(noonOfNext).setHours(0, 0, 0, 0) };
}
