export * from '#shared/formats/loaded';
