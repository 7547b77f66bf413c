/** The draft of a date of which only some parts are filled in. The browser does not tell which. */
export const UNFINISHED = 'unfinished';

const DAY = /^\d{4,}-\d\d-\d\d$/;
const LOCAL_TIME = /^\d{4,}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,3})?)?$/;
const MOMENT = /^\d{4}-\d\d-\d\dT.+(Z|[+-]\d\d:\d\d)$/i;

/** What a clock on this computer shows at that moment, to the minute unless there is more to say. */
function localTime(moment: Date): string {
  const shifted = new Date(moment);
  shifted.setUTCFullYear(moment.getFullYear(), moment.getMonth(), moment.getDate());
  shifted.setUTCHours(moment.getHours(), moment.getMinutes(), moment.getSeconds());
  return shifted.toISOString().replace(/((:00)?\.000)?Z$/, '');
}

/** A day alone, as a default or a proposal may give it, stands for its start in UTC. */
function midnightOf(day: string): string | undefined {
  const moment = `${day}T00:00:00.000Z`;
  return isFormMoment(moment) ? moment : undefined;
}

/** The draft as the browser's own control holds it, or undefined when that control cannot show it. */
export function controlText(text: string, withTime: boolean): string | undefined {
  if (text === '' || text === UNFINISHED) return '';
  if ((withTime ? LOCAL_TIME : DAY).test(text)) return text;
  const isMoment = MOMENT.test(text) ? !Number.isNaN(Date.parse(text)) : midnightOf(text) !== undefined;
  return withTime && isMoment ? localTime(new Date(text)) : undefined;
}

/** A local time becomes a moment. Any other text is left for the schema to judge. */
export function readDate(text: string, withTime: boolean): { value?: string; error?: string } {
  if (text === UNFINISHED) return { error: withTime ? 'Enter a whole date and time.' : 'Enter a whole date.' };
  if (!withTime) return { value: text || undefined };
  if (!LOCAL_TIME.test(text)) return { value: midnightOf(text) ?? (text || undefined) };
  const moment = new Date(text);
  if (Number.isNaN(moment.getTime()) || localTime(moment).slice(0, 16) !== text.slice(0, 16)) {
    return { error: 'There is no such time in your time zone.' };
  }
  return { value: moment.toISOString() };
}

/** Whether this is a moment as `readDate` writes one. */
export const isFormMoment = (text: string): boolean => new Date(text).toJSON() === text;
