import { memoizeLatest } from "../util/memoize.ts";

/** Transcripts can name any number of models. */
const MAX_KEPT = 200;

/** A model's own name, without what Bedrock, Vertex, a gateway or the client puts around it. */
export const modelNameOf = memoizeLatest(MAX_KEPT, (id): string =>
  id
    .replace(/^(?:[^/]+\/)*(?:[a-z-]+\.)?anthropic\.(claude-.+?)(?:-v\d+(?::\d+)?)?(?=$|[[ ])/, "$1")
    .replace(/^(?:[^/]+\/)*(?=claude-)|^openai\/(?=gpt-\d|o\d)/, "")
    .replace(/(?:-v\d+)?@(\d{8})/, "-$1")
    .replace(/\[1m\]/i, ""),
);
