import { runAction } from '#core/action';
import { run } from '#jobs/automerge/run';
import { spec } from '#jobs/automerge/spec';

await runAction(spec, run);
