import { MIMEType } from 'node:util';
import { z } from 'zod';
import { clip } from '#shared/agents/clip';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { defineTool, positive, seconds } from '../builtin';
import { pdfText } from '../files/pdf';
import { withinTime } from '../profile/enforce';
import { consentFor, type Download, download, webUrl } from './download';

const TEXTUAL = /^text\/|json$|xml$|javascript$|yaml$|toml$/;

const options = z.object({
  format: z.enum(['markdown', 'text', 'html']).default('markdown').describe('What an HTML page is turned into.'),
  max_chars: positive.default(50_000),
  include_links: z.boolean().default(true),
});

async function render(
  { url, contentType, body }: Download,
  wanted: z.infer<typeof options>,
  signal: AbortSignal,
): Promise<string> {
  const { format, max_chars, include_links } = wanted;
  const { essence, params } = new MIMEType(contentType);
  if (essence === 'application/pdf') {
    return pdfText(url.href, body, { first: 1, count: Infinity, maxChars: max_chars }, signal);
  }
  if (!TEXTUAL.test(essence)) throw new Failure('not_text', `${url} is ${essence}, which is not text.`);
  const text = new TextDecoder(params.get('charset') ?? 'utf-8').decode(body);
  if (!essence.includes('html') || format === 'html') return clip(text, max_chars);
  const { renderHtml } = await import('./html');
  return clip(renderHtml(text, { base: url, plain: format === 'text', links: include_links }), max_chars);
}

export const webFetch = defineTool(
  'Fetch a web page, text file or PDF with GET.',
  { url: z.string(), ...options.shape, timeout: seconds.default(30) },
  async (args, context) => {
    const url = webUrl(args.url);
    const need = await consentFor(url, context);
    const title = need.exact ? `Fetch from ${url.host}, a private address` : `Fetch from ${url.host}`;
    return {
      need,
      preview: async () => ({ title, kind: 'url', text: url.href }),
      run: (outer) =>
        withinTime({ timeoutMs: args.timeout * 1000, repeatable: true }, outer, async (signal) => {
          const value = await render(await download(url, need, context, signal), args, signal).catch((error) => {
            throw isFailure(error) ? error : new Failure('not_text', `${url} cannot be read: ${messageOf(error)}`);
          });
          return { value };
        }),
    };
  },
);
