"""Everyday objects and scenes, which the encoder recognises without training. The lists are model-written."""

from functools import cache

import numpy as np

from tapseek.models.encoder import Vectors
from tapseek.models.remembered import remembered
from tapseek.search.encoders import text_encoder

OBJECTS = """laptop, computer monitor, keyboard, mobile phone, television, book, newspaper, pen and paper,
whiteboard, projector screen, desk, dining table, chair, sofa, bed, lamp, window, door, stairs, mirror, sink,
toilet, stove, fridge, saucepan, plate of food, sandwich, pizza, salad, fruit, vegetables, bread, cake, soup, cup of
coffee, glass of beer, glass of wine, bottle, menu, cash register, shelves of goods, shopping bag, suitcase,
backpack, clothes, shoes, umbrella, steering wheel, car, bus, train, aeroplane, boat, bicycle, motorbike, truck,
traffic light, sign, ticket, clock, painting, statue, musical instrument, camera, toy, tools, ball, racket, skis,
surfboard, skateboard, kite, dog, cat, horse, bird, farm animal, wild animal, flowers, tree, potted plant, man,
woman, child, baby, group of people, crowd, hands"""
SCENES = """office, meeting room, lecture hall, classroom, library, laboratory, workshop, corridor, lobby, kitchen,
living room, bedroom, bathroom, dining room, garage, restaurant, cafe, bar, supermarket, shop, shopping mall, market,
hotel room, hospital, church, temple, museum, theatre, concert, party, gym, swimming pool, stadium, sports field,
tennis court, playground, airport, runway, aircraft cabin, railway station, train carriage, inside of a bus,
inside of a car, car park, city street, motorway, country road, bridge, harbour, building site, house front, garden,
park, forest, field, farm, zoo, mountain, snowy slope, beach, sea, lake, river, desert, ruins, sunset, night sky"""

FAMILIES = {
    family: tuple(" ".join(name.split()) for name in names.split(","))
    for family, names in (("objects", OBJECTS), ("scenes", SCENES))
}


@cache
def concept_probes(model: str, family: str) -> Vectors:
    """A row for each name in a family, with the last entry that stored embeddings have for hubness."""
    prompts = [f"a photo of {name}" for name in FAMILIES[family]]
    return np.pad(remembered((model, prompts), lambda: text_encoder(model).embed_all(prompts)), [(0, 0), (0, 1)])
