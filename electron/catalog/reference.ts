/** `NAME`, `NAME@VERSION` or `NAME@COMMIT`. */
export function parseReference(reference: string): { name: string; selector?: string } {
  const at = reference.lastIndexOf('@');
  return at > 0 ? { name: reference.slice(0, at), selector: reference.slice(at + 1) } : { name: reference };
}
