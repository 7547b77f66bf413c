import { z } from 'zod';
import { defineTool, positive } from '../../builtin';
import { withWarning } from '../../warning';
import { requireDestination } from '../addresses';
import { search } from './request';

export const webSearch = defineTool(
  'Search the web. Gives the title, URL and an excerpt of each result.',
  { query: z.string().min(1), num_results: positive.max(20).default(8), provider: z.string().optional() },
  ({ query, num_results: count, provider }, { searchConnections, http, profile }) => {
    const connection = searchConnections.require(provider);
    const { url } = connection.provider.request(connection.entry, query, count);
    requireDestination(profile, url);
    return {
      need: { resource: url.origin },
      preview: async () => ({ title: `Search the web through ${url.origin}`, kind: 'text', text: query }),
      async run(signal) {
        const { hits, warning } = await search(http, connection, { query, count }, signal);
        const entries = hits.map((hit, index) => `${index + 1}. ${hit.title}\n${hit.url}\n${hit.excerpt}`);
        return withWarning(entries.join('\n\n'), warning);
      },
    };
  },
);
