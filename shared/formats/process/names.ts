export const PROCESS_SUFFIX = '.process.json';

export const isTaskFile = (fileName: string): boolean => fileName.toLowerCase().endsWith('.task.json');

export const publicName = (processId: string): string => processId.replace(/^process:(?=.)/, '');
