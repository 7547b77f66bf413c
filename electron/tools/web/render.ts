import { decodeBuffer } from 'encoding-sniffer';
import { computedMIMEType } from 'whatwg-mimetype';
import { clip } from '#shared/agents/clip';
import { Failure } from '#shared/failure';
import { pdfText } from '../files/pdf';
import type { Download } from './download';

export type Wanted = { format: 'markdown' | 'text' | 'html'; max_chars: number; include_links: boolean };

const TEXTUAL = /^text\/|json$|xml$|javascript$|yaml$|toml$/;

/** Markup may name its encoding, and real pages do so late. Other text can only begin with a byte order mark. */
const SNIFFED_BYTES = { markup: 65_536, other: 3 };

const NO_TEXT = '[This page has no text until its scripts run, and web_fetch runs none.]';

/** Finds the type and the encoding by the rules that browsers follow, and gives the text. */
export async function render({ url, headers, body }: Download, wanted: Wanted, signal: AbortSignal): Promise<string> {
  const { format, max_chars, include_links } = wanted;
  // A blob's type is the standard's reading of Content-Type, which servers also repeat, garble or leave out.
  const { type: declared } = await new Response(null, { headers }).blob();
  // Given as a header, `text/plain` would be overruled by one control character, which many a log has.
  const type = computedMIMEType(body, { providedType: declared });
  if (type.essence === 'application/pdf') {
    return pdfText(url.href, body, { first: 1, count: Infinity, maxChars: max_chars }, signal);
  }
  if (!TEXTUAL.test(type.essence)) throw new Failure('not_text', `${url} is ${type.essence}, which is not text.`);
  const text = decodeBuffer(body, {
    transportLayerEncodingLabel: type.parameters.get('charset'),
    defaultEncoding: 'utf-8',
    maxBytes: type.isHTML() || type.isXML() ? SNIFFED_BYTES.markup : SNIFFED_BYTES.other,
  });
  if (!type.essence.includes('html') || format === 'html') return clip(text, max_chars);
  const { renderHtml } = await import('./html');
  const page = renderHtml(text, { base: url, plain: format === 'text', links: include_links });
  return page === '' && /<script/i.test(text) ? NO_TEXT : clip(page, max_chars);
}
