"""The word lists that search uses. All are spelt as `words.fold` leaves them."""

STOP_WORDS = """
a about above after again all also am an and another any anything are arent as at be because been before being
between both but by can cant could couldnt did didnt do does doesnt doing done dont down during each either
else ever for from had hadnt has hasnt have havent having he her here hers herself him himself his how i if in
into is isnt it its itself just many may me might more most much must my myself no nor not of off on once only
onto or other our ours out over own same shall she should so some something such than that the their theirs
them themselves then there these they this those through to too under until up upon us very was wasnt we were
werent what when where whether which while who whom whose why will with within wont would wouldnt you your
yours yourself
au aux avec ce dans de des du elle est et il je la le les ma mes mon ou pas pour qu que quel quelle qui un une
al como con cual cuando del donde el en es las lo los mi para por se su una y
auf das dem der ein eine ich im ist mein meine mit und von wann wer wie wo zu
в во где и как когда кто мне мои моя на не о он она по с у что это я
في من علي عن ما ماذا متي اين هل انا هو هي
的 了 是 我 你 在 吗 什 么 什么 私 です ます した まし
"""

# These frame a question, or turn up in any small talk, more often than they name what is sought.
WEAK_WORDS = """
according ago currently describe get give go happen kind know last like likely long make mention name new now
one often really recent recently remember say share sort take talk tell thing think time today type use want
way
"""

# Forms that no stemmer connects.
FORMS = """
become became, begin began begun, bite bitten, blow blew blown, break broke broken, bring brought,
build built, burn burnt, buy bought, catch caught, choose chose chosen, come came, deal dealt, dig dug,
draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen,
feed fed, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten,
forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given, go went gone goes going,
grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led,
learn learnt, leave left, lend lent, lose lost loss, make made, mean meant, meet met, pay paid,
ride rode ridden, ring rang rung, run ran, say said, see saw seen, seek sought, sell sold, send sent,
shake shook shaken, shoot shot, sing sang sung, sink sank sunk, sit sat, sleep slept, speak spoke spoken,
spend spent, stand stood, steal stole stolen, stick stuck, sting stung, swim swam swum, take took taken,
teach taught, tear tore torn, tell told, think thought, throw threw thrown, try tried, understand understood,
wake woke woken, wear wore worn, win won, write wrote written, die died dying death dead, child children,
person people, man men, woman women, foot feet, tooth teeth, mouse mice, wife wives, knife knives,
shelf shelves, life lives, favorite favourite fave fav, color colour, neighbor neighbour, theater theatre,
center centre, gray grey, mother mom mum mommy mummy, father dad daddy, birthday bday,
grandmother grandma granny nana gran, grandfather grandpa grandad, photo photograph pic picture, bicycle bike,
television tv, university uni, two 2, three 3, four 4, five 5, six 6, seven 7, eight 8, nine 9, ten 10,
second 2nd, third 3rd
"""

# Synonyms and near synonyms.
ALIKE = """
child kid, dog puppy pup doggo, cat kitten kitty, movie film flick, job work career profession occupation,
buy purchase order, start begin launch, finish complete, trip travel vacation holiday journey getaway,
visit trip, house home apartment flat, friend buddy pal mate, car vehicle, shop store, company business firm,
class course lesson workshop, college university, doctor physician gp, ill sick illness, hurt injury injure,
fix repair mend, scared afraid fear frightened, happy glad joy, sad upset, angry mad furious, gift present,
nervous anxious worried stress, relax unwind destress calm, love enjoy adore favorite, hate dislike,
marry wedding marriage, partner husband wife spouse, partner boyfriend girlfriend, book novel,
song track tune, concert gig, contest competition tournament, award prize trophy medal,
exercise workout gym fitness, cost price pay, salary wage pay, move relocate, live move reside,
quit resign leave, boss manager, colleague coworker, advice tip suggest recommend, plan intend,
goal aim dream, problem issue trouble setback, challenge struggle difficult tough, help support assist,
inspire motivate, meal dinner lunch, cook bake recipe, phone mobile, computer laptop pc, exam test,
talk speech presentation, party celebrate, hike trek trail, run jog, childhood kid young, attend go join,
receive get, create make build, choose pick decide, lend borrow loan,
volunteer charity, die passed funeral, big large huge,
small little tiny, teacher tutor instructor coach, code combination pin passcode password
"""

# A question may name the kind ("pet") where its answer names an example ("cat").
KINDS = """
pet animal: dog puppy cat kitten rabbit hamster parrot turtle snake fish horse bird lizard,
family relative: mother father sister brother son daughter aunt uncle cousin grandmother grandfather
    parent child kid,
parent: mother father,
sibling: sister brother,
child kid: son daughter baby,
sport exercise: football soccer basketball tennis baseball golf swim run cycling yoga boxing climbing
    ski surf hockey,
instrument: guitar piano violin drum flute cello saxophone clarinet trumpet ukulele bass,
music: song band album concert jazz rock pop classical rap singer,
art artwork: painting drawing sketch sculpture pottery,
hobby pastime: painting reading hiking cooking baking gardening knitting photography gaming fishing
    writing,
food dish meal: pizza pasta soup salad curry chicken rice sushi stew sandwich noodles bread recipe,
dessert sweet: cake pie cookie chocolate pudding tart brownie,
drink beverage: coffee tea beer wine juice cocktail,
employer company: work,
home address town: live,
car: park drive,
vehicle: truck van motorcycle bicycle,
book: read author,
movie: watch cinema,
health medical: doctor hospital surgery pain injury diagnosis medication sick,
injury: sprain broke twist fracture,
education study: school college university degree,
language: english spanish french german italian japanese chinese portuguese korean russian arabic,
color: red blue green yellow purple orange pink black white,
outdoor nature: hike camp forest mountain lake beach park,
country abroad: france spain italy germany japan china india canada mexico brazil england ireland
    portugal greece,
city: paris london rome tokyo berlin york chicago boston madrid barcelona seattle sydney toronto,
event: party festival conference concert wedding fair parade,
flower plant: rose tulip sunflower lily orchid,
clothes clothing: shirt dress jacket coat shoes
"""

TIME_WORDS = """
yesterday today tonight tomorrow ago last next recently since week weeks weekend month months year years
monday tuesday wednesday thursday friday saturday sunday january february march april june july august
september october november december spring summer autumn winter morning night
"""
DATE_WORDS = """
today tonight tomorrow weekend monday tuesday wednesday thursday friday saturday sunday january february march
april may june july august september october november december week
"""
NUMBER_WORDS = (
    "two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred twice"
)
FIRST_PERSON = "i my me we our"
