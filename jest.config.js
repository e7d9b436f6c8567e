import process from 'node:process';

// For the workers. Each process that one starts is a fork of it, which is cheaper when malloc has one heap of huge pages.
const MALLOC = ['hugetlb=1', 'arena_max=1', `top_pad=${2 ** 25}`, `mmap_threshold=${2 ** 25}`];
process.env.GLIBC_TUNABLES ??= MALLOC.map((setting) => `glibc.malloc.${setting}`).join(':');

export default {
  roots: ['actions', 'packages', 'test'],
  testMatch: ['**/*.test.ts'],
  // These have test scripts of their own, since they need large packages.
  modulePathIgnorePatterns: ['<rootDir>/test/renovate/', '<rootDir>/test/aws/'],
  extensionsToTreatAsEsm: ['.ts'],
  setupFilesAfterEnv: ['<rootDir>/test/rig/jest-setup.ts'],
  transform: { '\\.ts$': '<rootDir>/scripts/strip-types.js' },
  // End-to-end tests mostly wait for Terraform, and share the machine with each other.
  testTimeout: 180_000,
  maxWorkers: '100%',
  // Workers keep much of each file that they ran, and the larger one is, the more it costs it to start a process.
  workerIdleMemoryLimit: '200MB',
  testSequencer: '<rootDir>/scripts/test-order.js',
};
