# What exploring finds, in order, as "category / name". A zone's last piece is its secret.
# The island and its people are invented. The calendars and clocks that they mention are real.
# Members' rows refer to a piece by its category and name, so released ones never change.

Thursday Landing:
  place / The quay: In 1752 Britain went to bed on Wednesday 2 September and woke on the 14th. Nobody asked where the eleven days were put. They were put here. You are standing on the first of them.
  person / Obed Marl, ferryman: He pushed off at ten to midnight with one passenger, for a crossing of twenty minutes. He considers himself a little over halfway, and has not yet asked for the fare.
  relic / A bootprint in the tar: Small, left foot, pointing inland. Beside it is the dent of a trunk that somebody set down, thought about, and picked up again.
  creature / Meanwhiles: Grey wading birds that are only ever somewhere else. You can tell that a flock is near by the feeling that something is going on.
  record / The tide table: It gives two high waters, mid-morning and mid-afternoon, and almost none at weekends. A note in the margin says "Not the moon, then."
  custom / Moving the bollard: Each morning Obed finds the quay a little longer, and carries the bollard to the new end. Eleven days should make an island of a fixed size. He prefers not to bring it up.
  secret / The passenger list: "One line: Hester Vane, almanac-maker's daughter. Under Purpose of Journey she has put: To be married on the 9th."

Dead Letter Office:
  place / The eleven pigeonholes: One for each missing date. Bills fill ten of them. The hole for the 9th holds thirty-nine acceptances and a recipe for pear cake.
  person / Mrs Anon, postmistress: She came addressed to "whom it may concern", and found that it concerned her. She reads nothing, but can tell an apology by its weight.
  creature / The shortly: A long, low cat that lives on the words "I will write properly soon". It is now the length of the sorting room and has begun on the stairs.
  relic / A postmark without a date: Mrs Anon cut it from a cork. It says MEANWHILE, and a letter that bears it is never late, though it may arrive before the quarrel that it makes up.
  record / A complaint from the Treasury: Sirs, we are eleven days short and have had to move the end of the tax year into April. An auditor follows. Kindly have the days ready, in order, and clean.
  custom / Second post: Every evening Hester hands in a letter to one Tom Ferrar. Every evening Mrs Anon weighs it, says that it will go when it can, and puts it somewhere dry.
  secret / The one that came in: Addressed to Miss Vane, in a hand that shakes, and dated 1809. She has not collected it. She knows by the date roughly what it must say.

Leap Second Sands:
  place / The twenty-seven boulders: One fell for each leap second from 1972 to 2016. They are perfectly round and hum at 23:59:60. Obed, who was under the ninth, says that it was over quickly.
  creature / Jiffies: Crabs the size of a lentil, which are back before they have left. They sort the sand by colour all night and will not be thanked.
  person / Tuesday: The only child on the island, found under an upturned boat and named for the day that she most resembled. She is nine, has been for ages, and asks the questions that others step around.
  relic / Tuesday's sieve: Through it she has learned that the sand is minutes. Held to the ear, one grain is a pencil moving. Another is somebody tuning a cello. None of them is a waiting room.
  record / The wrack line: Today it holds half an afternoon with sawdust on it, the small hours of a proof, and a quarter of an hour, still warm, that looks very like one of yours.
  custom / Throwing back: An hour that washes up with somebody still in it is carried out past the boulders and let go. Somewhere a person starts, and sees that their tea is cold.
  secret / What does not wash up: Everybody assumes that the island is made of wasted time. Tuesday has sieved for two centuries without finding one wasted minute. So what is it that people are losing?

Nine-Minute Marsh:
  place / The causeway: It takes nine minutes to cross, at the end of which you may have another nine. The marsh appeared in 1956, along with the snooze button, and was the size of a bath.
  creature / The presently: A heron that is about to strike. It has been about to strike since Tuesday first drew it, and the frogs have built a village round its feet.
  person / The Eel-Wife: She traps mornings that people meant to get up for. They are all skin, she says; the owners felt every second, so there is nothing left on them. She smokes them for bootlaces.
  relic / The first draft of a bridge: One splendid pier, a plaque for the opening, and eleven revised schedules. People cross on the plank that the builders put down for the time being.
  record / The surveyor's stake: Driven in by the Auditor to prove that idleness makes land. It sank. So did the next forty. His note reads "The marsh is not ground. It only comes up to the same level."
  custom / The lying-in: Once a week everybody comes here on purpose and does nothing until noon. Done on purpose, it leaves the only firm tussocks in the marsh.
  secret / The way out: It is not found by struggling. The Eel-Wife picks the smallest thing in reach, a single reed, and looks at it properly. The ground under her hardens at once.

Counting House:
  person / Mr Crake, Auditor: Sent in 1753 to fetch the days back. He needs only to make the island add up to 264 hours, and can then go home. He has not unpacked, but his trunk has taken root.
  record / The first audit: "Expected: 264 hours. Found: 9,112. Mr Crake has written 'Recount' and, lower down and some years later, 'Oh no.'"
  relic / The clock with two minute hands: A copy of the one in Bristol, which shows local time and London's, ten minutes apart. Mr Crake keeps his sandwiches in the difference.
  creature / Carried ones: They escape from long additions and nest in the rafters. Mr Crake claims to set traps. The traps are lined with wool.
  place / The Room of Sundries: For receipts that fit no heading. All are in the same words, in every language, signed by weavers, surgeons and children with paints. They say "Is that the time?"
  custom / Closing the books: At midnight he rules a line under the day, good or bad, and nothing may be carried over it. It is the only rule of his that the others have taken up for themselves.
  secret / The eleventh column: He did make it balance, once, by leaving out the new land. It came to 263. He has told nobody that an hour of the 9th is missing, because he knows who has it.

Two-Friday Market:
  place / The two Fridays: When Alaska changed hands in 1867, it had one Friday straight after another. The spare was sent here, and turned out to have a market on it. Which is the spare remains a sore point.
  person / Ruth and Other Ruth: They sell the right time from a pocket watch, door to door, as a Ruth once did in London. Each is sure that the other has had the better life. It is the same life.
  relic / A Friday from Samoa: 30 December 2011, skipped when the islands stepped over the date line. Unused, with the sun still on it. It is not for sale, but for a penny you may put your arm in.
  creature / The greener: A goat that is always on the other side of the fence. Two were once put in neighbouring pens, and wore a hole in the afternoon.
  custom / Haggling upwards: Time cannot be saved here, only spent, so buyers beg to pay more. The worst insult in the market is "Keep the change."
  record / The price list: An hour of someone else's success, looked at, costs three of your own. An hour of your own work is marked "Ask at the Light; we only get the empties."
  secret / Hester's purchase: She came once, and traded her trunk and all that was in it for a lens as tall as herself. Both Ruths asked what she wanted to see. She said, "Whether he was all right."

Wedding Orchard:
  place / The ninth of September: The finest day of the eleven, with a light wind and pears nearly ripe. It runs from dawn to eleven, and then from noon. People step over the gap without looking down.
  record / The almanac for 1752: Hester set the type herself, a year early, and chose her date from it. When the Act was passed she corrected every copy but her own. Somebody, she felt, should turn up.
  person / Tom Ferrar, who is not here: A clockmaker's apprentice. He took the 9th to mean the 20th, new style, like any sensible person, and stood at the church for most of it.
  creature / Almost-wasps: They circle the pears, which will be ripe on the 14th. They are the most hopeful animals known, and have never stung anyone, in case it spoils things.
  relic / The ring gauge: A strip of brass with one hole worn bright. Tom made it to get her size without asking, and left it on her father's press, labelled "Not for anything."
  custom / Cutting the grass: Mr Crake does it, before anyone is up, and enters it under Maintenance of Assets. The Eel-Wife does the chairs. Neither has ever seen the other, with some effort.
  secret / Eleven to noon: The hour of the wedding. Hester cut it out with her sewing scissors, so that it would never be over, and carried it uphill in her apron. It was already giving off light.

February Thirtieth:
  place / The summit: Sweden had a 30 February once, in 1712, to get out of a calendar that nobody else was using. Having no anniversary, it drifted for forty years until the island came by.
  person / The man with one birthday: Born on the day, and so not yet one. Nils is very old and entirely without disappointment. He keeps a candle ready.
  creature / The leap hare: Seen every fourth winter, except every hundredth, except every four-hundredth. Nils has explained this to it, and thinks that it is mostly guessing.
  relic / A kettle with two cups: Hester stayed here for what would have been fifty-seven years. Nils never asked why. He says that it was the best conversation of his life.
  record / Marks on the hut wall: From here, through a good lens, one can see a workshop window in England. There is a stroke for each night that its lamp was lit. They stop in 1809.
  custom / Waving: At dusk everybody on the island stops and waves at the mountain, and Nils waves back. It is too far to see. They have never checked, and never missed.
  secret / What she saw: Whenever Tom bent over a movement and forgot himself, an hour went out of his evening. Next morning there was a yard more beach, with brass filings in it. She went down to look.

Decimal Works:
  place / The ten-hour floor: France tried a day of ten hours, of a hundred minutes each, and gave it up in 1795. The machinery came here with its foreman, who regards this as a pilot scheme.
  person / Citizen Dix: He set out to manufacture land, since the beach was getting it free. He has every figure on the island except the reason, and is the happiest man on it.
  relic / Batch One: A perfect hour, milled to a thousandth, with no interruptions and nobody in it. It was laid on the beach with a band playing. The tide went round it.
  creature / The idler: A brass wheel that does no work and has wandered off. Whenever Dix removes it, for efficiency, every other wheel turns the wrong way.
  record / The ten-day week: Nine days on and one off. The chart shows output rising for four days and then the word "Why", in a different ink, sliding off the edge of the paper.
  custom / The stopping of the belts: After three good quarters of an hour a whistle blows, and all hands look out of the window. Dix brought it in to prove that it was useless, and is still annoyed.
  secret / The assay: He ground up a grain from the Sands and found time, with one impurity. It would not boil off or be added afterwards. His report calls it "somebody's whole attention".

Sleeper's Cave:
  place / The first chamber: A geologist once spent two months underground without a watch, and came up believing that it was 20 August. It was 14 September. His twenty-five days are stacked here, quite dry.
  creature / Small hours: Pale, blind and much bigger than they look. They make any worry seem urgent. Carried out into daylight, one turns out to be mostly fur.
  person / The Second Sleeper: People used to wake at midnight, potter for an hour, and sleep again. When lamps ended the habit she was up, and still is. She knows everything, in a vague way.
  relic / The ten Roman days: 5 to 14 October 1582, dropped by a pope. They lie at the back like folded sheets. No island grew from them. The Sleeper says that nobody had been expecting anything of them.
  record / The drip: Whatever you could not solve by evening falls through the roof here, a drop at a time, and by morning has a point on it. The Sleeper snaps them off and sends them back up.
  custom / Not asking the time: Visitors say instead how far they have got. "Nearly through the hard part" is about four in the afternoon.
  secret / The underside: From the last chamber you can look up at the island's roots. It rests on nothing. It hangs, by a single thread of light, from the north.

The Long Year:
  place / The 445 days: Caesar stretched 46 BC to bring the calendar back to the seasons. The extra months were never quite used up, and have seeded. Spring comes here three times, to be sure.
  person / Sosigenes, astronomer: His year was eleven minutes too long. Over the centuries they added up to this island. He has come to apologise, and people keep giving him pears.
  creature / The olympiad: A deer so slow that moss takes it for a hill. It is crossing the path at present. Those who come every day say that it is going like the wind.
  relic / A slice of pine: Each ring is one person's long work. The thick ones are rare, and the wood there is soft. The beams of the Light were cut where the rings are thin and none is missing.
  record / The eleven minutes: Sosigenes has gone over the sum and found the place. He was so happy in the work that night that he lost track of the time. It was the first grain.
  custom / Planting for the ferry: Everybody sets one seed for the boat that will take them home. The trees have been big enough for centuries. It is agreed that they could do with another year.
  secret / The clearing: Every hour that Tom lost at his bench is here, some forty thousand, gathered from the beach by apronfuls. Laid end to end, they make a path. It is as long as a marriage.

Keeper's Light:
  person / Hester Vane, Daykeeper: Ink on her cuffs, and sand in her hem. She looks up from the log and says your name as one does a word often written and never yet said aloud.
  relic / The lamp: It burns one hour, from eleven to noon on a fine September day, and never gets to the end of it. Close to, you can hear forty people being about to stand up.
  place / The gallery: From here you see what the beam is for. It warns nobody off. It is there so that an hour which slips away from someone, out in the dark, has somewhere to make for.
  record / The log: A line for each quarter of an hour that comes in, with where it was from. The bad days are in the same even hand as the good. Nothing is underlined.
  creature / The moth: It arrived on the 9th, in her veil. It has had every chance to fly into the lamp and has thought better of it. Hester regards it as a colleague.
  custom / Last post: Tuesday has finally carried the letter up. It says "I was never unhappy at the bench. I never knew where the time went. I have lately thought that it went to you."
  secret / Where the time goes: Wasted time stays with you; you feel every minute. It is the hours that you give wholly to something that vanish. They come here, and are kept, and somebody stands on them.

any islet:
  relic / A bollard, adrift: One of Obed's. He sets them loose when the quay outgrows them, so that any place that finds one will have somewhere to tie up.
  record / A notice of assessment: Mr Crake has learned of this islet and regrets that it must be counted. Under Origin he has put "Brought from elsewhere, by someone who did not want to lose it."
  creature / Erstwhiles: Cousins of the meanwhiles, which nest only in places where you used to go. They are tame, and seem to think that you have been gone five minutes.
  custom / Beating the bounds: Tuesday rows round each new islet once, hitting it with an oar. If it is still there afterwards, it gets post.
  secret / The mooring: Under the water a line runs from here to the Light, spliced long before you came. Hester leaves a few out, for whatever people bring with them.
