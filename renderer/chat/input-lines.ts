import { asText, isJsonObject, type Json, type JsonSchema } from '#shared/json';
import { isFormMoment } from '../ui/form/dates';
import { humanize, shapeOf } from '../ui/form/shape';
import { formatDateTime } from '../ui/format';

type InputLine = { name: string; label?: string; text: string };

/** What was entered in a form, under the form's own labels. A lone text speaks for itself, and has none. */
export function inputLines(values: Json, schema: JsonSchema = true): InputLine[] {
  const shape = shapeOf(schema);
  const members = shape.kind === 'object' ? shape.members(values) : [{ name: 'input', shape }];
  const titles = new Map(members.map((member) => [member.name, member.shape.title]));
  const given = Object.entries(isJsonObject(values) ? values : { input: values })
    .map(([name, value]) => ({ name, value, text: value === null ? '' : asEntered(value) }))
    .filter(({ text }) => text !== '');
  return given.map(({ name, value, text }) =>
    given.length === 1 && typeof value === 'string'
      ? { name, text }
      : { name, label: titles.get(name) ?? humanize(name), text },
  );
}

function asEntered(value: Json): string {
  if (Array.isArray(value)) return value.map(asWord).join(', ');
  if (!isJsonObject(value)) return asWord(value);
  return Object.entries(value)
    .map(([name, member]) => `${name}: ${asWord(member)}`)
    .join(', ');
}

function asWord(value: Json): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  const text = asText(value);
  return isFormMoment(text) ? formatDateTime(Date.parse(text)) : text;
}
