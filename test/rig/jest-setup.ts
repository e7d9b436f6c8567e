import { afterAll } from '@jest/globals';
import { cleanUp } from './temp.ts';

// A test file sees a copy of `process` that never emits `exit`.
afterAll(cleanUp);
