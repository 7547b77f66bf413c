// A worker loads this file by its path, both in its own thread and in the workflow's sandbox.
import {
  BinaryPayloadConverter,
  CompositePayloadConverter,
  encodingKeys,
  encodingTypes,
  METADATA_ENCODING_KEY,
  type PayloadConverterWithEncoding,
  UndefinedPayloadConverter,
} from '@temporalio/common';
import { parseJson, stringifyJson } from '#shared/json';
import { decodeText, encodeText } from '#shared/text';

const exactJson: PayloadConverterWithEncoding = {
  encodingType: encodingTypes.METADATA_ENCODING_JSON,
  toPayload: (value) => ({
    metadata: { [METADATA_ENCODING_KEY]: encodingKeys.METADATA_ENCODING_JSON },
    data: encodeText(stringifyJson(value)),
  }),
  fromPayload: ({ data }) => parseJson(decodeText(data ?? new Uint8Array())),
};

/** Temporal's default converter, except that it keeps large integers. */
export const payloadConverter = new CompositePayloadConverter(
  new UndefinedPayloadConverter(),
  new BinaryPayloadConverter(),
  exactJson,
);
