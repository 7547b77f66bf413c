import type { ReactNode } from 'react';
import { z } from 'zod';
import { IMAGE_TYPES, type ModelView } from '#shared/agents/request';
import type { Json } from '#shared/json';
import { Value } from './Value';

const image = z.object({ mediaType: z.enum(IMAGE_TYPES), data: z.string() });
const shownToModel = z.strictObject({ modelView: z.object({ text: z.string(), images: z.array(image).optional() }) });

/** The output of a tool that an agent called is what its model was shown. */
export const modelViewIn = (output: Json): ModelView | undefined => shownToModel.safeParse(output).data?.modelView;

export function ModelViewValue({ view: { text, images = [] } }: { view: ModelView }): ReactNode {
  const pictures = images.map(({ mediaType, data }, index) => ({
    name: `Image ${index + 1}`,
    address: `data:${mediaType};base64,${data}`,
  }));
  return (
    <div className="space-y-3">
      <Value value={text} literal />
      {pictures.map(({ name, address }) => (
        <img key={name} src={address} alt={name} className="max-h-96 max-w-full rounded-md border" />
      ))}
    </div>
  );
}
