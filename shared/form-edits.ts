import type { FormDraft, FormEdit } from './contract/chats';
import { canonicalJson, isJsonObject, type Json } from './json';

const fieldsOf = (values: Json | undefined): Map<string, Json> =>
  new Map(Object.entries(isJsonObject(values) ? values : {}));

export function applyEdit<Form extends FormDraft>(form: Form, edit: FormEdit): Form {
  if ('workdir' in edit) return { ...form, workdir: edit.workdir, workdirProposed: undefined };
  if ('values' in edit) return { ...form, values: edit.values };
  const fields = fieldsOf(form.values);
  if (edit.value === undefined) fields.delete(edit.field);
  else fields.set(edit.field, edit.value);
  return { ...form, values: Object.fromEntries(fields) };
}

/** The edits that turn one form's values into another's. They touch only the fields that differ. */
export function editsBetween(before: Json | undefined, after: Json): FormEdit[] {
  const [had, has] = [fieldsOf(before), fieldsOf(after)];
  const names = [...new Set([...had.keys(), ...has.keys()])];
  if (!isJsonObject(after) || names.length === 0) return [{ values: after }];
  const textOf = (value?: Json): string | undefined => (value === undefined ? undefined : canonicalJson(value));
  return names
    .filter((field) => textOf(had.get(field)) !== textOf(has.get(field)))
    .map((field) => ({ field, value: has.get(field) }));
}
