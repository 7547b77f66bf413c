import { isJsonObject, type Json } from '../json';
import type { ModelView } from './request';

/** A result has no view when its tool gives none, when a person resolved the call, or when its journal is older. */
export function viewIn(result: Json | undefined): ModelView | undefined {
  const view = isJsonObject(result) ? result.modelView : undefined;
  return isJsonObject(view) && typeof view.text === 'string' ? (view as ModelView) : undefined;
}

/** `why` follows the words "left out". */
export function withoutImages<View extends ModelView>(view: View, why: string): View {
  const { images = [], ...rest } = view;
  if (images.length === 0) return view;
  const what = images.length === 1 ? 'An image was' : `${images.length} images were`;
  return { ...rest, text: `${rest.text}\n[${what} left out ${why}.]` } as View;
}
