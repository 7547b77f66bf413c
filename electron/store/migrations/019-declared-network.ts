/** Programs can now declare the network for their commands, so the next scan has to work out their abilities again. */
export const declaredNetwork = "UPDATE sightings SET sighting = json_set(sighting, '$.judge', '')";
