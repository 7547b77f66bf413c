import { z } from 'zod';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { isPlainlyPrivate } from '../../network/addresses';
import { defineTool, positive, seconds } from '../builtin';
import { withinTime } from '../profile/enforce';
import { download, webUrl } from './download';
import { consentFor } from './guard';

export const webFetch = defineTool(
  'Fetch a web page, text file or PDF with GET.',
  {
    url: z.string(),
    format: z.enum(['markdown', 'text', 'html']).default('markdown').describe('What an HTML page is turned into.'),
    max_chars: positive.default(50_000),
    include_links: z.boolean().default(true).describe('Whether a page that is turned into Markdown keeps its links.'),
    timeout: seconds.default(30),
  },
  async (args, context) => {
    const url = webUrl(args.url);
    const need = await consentFor(url, context);
    const warning = isPlainlyPrivate(url) ? ', a private address' : ', which may be a private address';
    const title = `Fetch from ${url.host}${need.exact ? warning : ''}`;
    return {
      need,
      preview: async () => ({ title, kind: 'url', text: url.href }),
      run: (outer) =>
        withinTime({ timeoutMs: args.timeout * 1000, repeatable: true }, outer, async (signal) => {
          const { render } = await import('./render');
          const value = await render(await download(url, need, context, signal), args, signal).catch((error) => {
            throw isFailure(error) ? error : new Failure('not_text', `${url} cannot be read: ${messageOf(error)}`);
          });
          return { value };
        }),
    };
  },
);
