import { useState } from 'react';
import { likelyMainFile } from '../../programs/SourceFiles';
import { currentRoute, replaceRoute, useRoute } from '../../window/navigation';
import type { Position } from './CodeEditor';

/** `at` is where the cursor was asked to go. */
type OpenFile = { file: string; at?: Position; choose(file?: string, at?: Position): void };

/** The file that the address names. Where it names none of `files`, `preferred` as it was at first, or the main one. */
export function useOpenFile(program: string, files: string[], preferred?: string): OpenFile {
  const route = useRoute();
  const [first] = useState(preferred);
  const [asked, setAsked] = useState<{ file?: string; at?: Position }>();
  const place = route.page === 'authoring' ? route : undefined;
  const file =
    [place?.file, first].find((name) => name && files.includes(name)) ?? likelyMainFile(program, files) ?? '';
  return {
    file,
    at: asked?.file === file ? asked.at : undefined,
    choose(next, at) {
      setAsked({ file: next, at });
      // Slow work may end after the author has gone elsewhere.
      const now = currentRoute();
      if (now.page === 'authoring' && now.path === place?.path) replaceRoute({ ...now, file: next });
    },
  };
}
