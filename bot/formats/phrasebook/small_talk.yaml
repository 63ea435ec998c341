# What somebody who just chats says, finer than intents.yaml has it. `Talk` says which section wins.
# A request, serious talk and an insult all come before these.

be_nicer: |
  be a? bit/little/lot? more? nicer/kinder/gentler/softer/stricter/tougher/harsher/meaner/gentle/strict/serious
  ^ @ask? be a? bit/little? less sarcastic/annoying/cheerful/chirpy/mean/harsh/formal/weird, ^ @ask? tone it down
  change/switch your personality/persona/tone/voice, talk normal/normally
leave_it: |
  not want to talk about it/that/this, rather not talk/say, not feel like talking, change the subject, ^ drop it $
  talk about something else, not want to get into it/that
lonely: |
  i am/feel/felt/get a? bit/little? lonely/isolated/invisible/ignored, feeling a? bit/little? lonely/isolated/ignored
  < lonely, i am/feel/felt left out, feeling left out, nobody/no_one to talk/hang, nobody/no_one texts/calls/replies/invited
  have no friends, not have any/many friends, wish i had friends/someone, my friends are/were all? too? busy
missing: ^ i? miss/missing my/him/her/them/home, going_to/will miss my/him/her/them/it, homesick
let_down: |
  not get the/that/my job/offer/role/place/part/promotion/flat/apartment/internship/scholarship, did not get in/it $
  got/was rejected/ghosted/dumped, turned me down, stood me up, ghosted me, cancelled/canceled/bailed/flaked on me
  i am disappointed/gutted, fell through, a/another rejection, i failed/flunked my/the
self_doubt: |
  ^ am i a? annoying/boring/weird/good_person/bad_person/too_much/likeable/unlikeable/selfish/ugly/stupid/failure/good_enough
  do you think i am a? annoying/boring/weird/good/bad/too/selfish/ugly/stupid/failure, what is wrong with me
unwell: |
  my head/back/feet/legs/stomach/throat/neck/tooth/knee hurt/hurts/ache/aches, a headache/migraine/sore_throat
  have/got/caught a cold $, i have cramps, under the weather
birthday: it is my birthday, today is my birthday
puzzled: < what/huh/pardon/really >, < what do you mean >, < that makes no sense >, < i do not understand/get_it >
luck: wish me luck, ^ fingers crossed, cross your fingers, pray for me
nervous: |
  ^ i_am/feeling/i_feel/i_am_getting? a? bit/little? nervous/anxious/worried/scared/dreading, i am nervous/dreading
  what if i mess/screw/fail/blow/forget/freeze, what if it/they/she/he goes/go/hate/hates/says/say/do/does
  freaking/stressing out, butterflies, overthinking
  interview/exam/presentation/test/date/audition is today/tomorrow/tonight
sleepless: can not sleep, can not fall/get_to asleep/sleep, wide awake, ^ i_am? awake $, insomnia
flat: |
  < meh/bleh/blah/eh/sigh/whatever >, can not be bothered/arsed, ^ feeling/i_feel meh/blah/flat/off/weird $, weird/odd/strange day
  < could be better >, < been better >, < not great/good/brilliant >
guess_what: < guess what >, < i have/got some? news >, < you know what >, can i tell/ask you something, < can i vent
wants_to_talk: |
  want/need/like someone to talk/chat, ^ i? want/need to talk/chat/vent $, ^ can/could we talk/chat $, ^ let us talk/chat $
  ^ talk to me $, keep me company, < are you listening >, ^ i am here to talk/chat, ^ do_you? want to talk/chat $
ask_me: ask me something/anything/a/another/one, what should/shall/do we talk about, what do you want to talk/know
missed_me: ^ did/have? you miss/missed me, ^ miss me $
well_met: nice/good/pleased/great to meet you
again: < another/one_more/again/more one? >, < tell/give me another/one_more one? >
clock: what time is it right_now/here? $, what is the time/date $, what day/date is it/today $, what is today date
my_name: what is my name $, know/remember my name $, ^ who am i $
tastes: |
  ^ do you get bored/tired/lonely/sad/hungry, ^ do you like/love/enjoy/prefer/watch/read/play/listen/eat/drink/sleep/dream/cook/travel, what is your favorite
  who is your favorite, ^ have you read/seen/watched/heard/played/tried/been_to, what/which * do you like/prefer/listen/watch
  ^ do you have a/any? siblings/family/pets/pet/friends/kids/hobbies/hobby/brothers/sisters/parents/favorite/cat/dog/plans
  where do you live, where are you from, what do you do for fun, what are your hobbies/plans, ^ what about you $
choice: |
  what should/shall i have/eat/cook/make/wear/watch/read/play/get/buy/say/tell, ^ should/shall i, what would you do
  what do you think $, what do you think about/of that/this/it $, do you think i should, can not decide/choose, which one $
pleased: |
  it/that/this/which was/is/felt fun/good/great/nice/lovely/amazing/awesome/delicious/brilliant/cute/beautiful
  had a? good/great/nice/lovely/fun/amazing time/night/evening/weekend/one/chat, had fun, enjoyed it/myself/that
  feel/feeling/doing a? bit/little/lot/much? better, slept ok/well/great/good/fine, tgif, that is something $
  can not wait, looking forward, in a good mood, cheered me up, made my day, made me laugh/smile/happy
  we made up $, today was/went ok/alright/fine
fine: |
  < i_am/doing/all/i_am_doing? good/fine/great/grand >, < i_am/doing/i_am_doing ok/alright/well >, < not too? bad >
  < not/nothing much, < same old, < can not complain >, ^ i_am? chilling/relaxing/vibing $
  < i_am/all? good/fine/great/ok/not_bad .? thanks/thank_you? .? and? you/how_about_you? >

# Subjects. These only choose the reply to what would otherwise be met with "go on".
on_pets: my/our * cat/cats/dog/dogs/puppy/kitten/rabbit/bunny/hamster/parrot/pet/pets/horse, walk/walked/walking/fed the dog/cat
on_family: |
  my/our little/big/older/younger? mom/dad/mother/father/parents/sister/brother/family/grandma/grandpa/gran/nan/aunt/uncle/cousin/son/daughter/kids/niece/nephew
on_going_out: |
  went/going/been/was out $, went/going/been/was out for/with/to, went/going for drinks/dinner/lunch/coffee/brunch/a_drink
  met/meeting/saw/seeing up? with? a/my/some? friend/friends, hung/hanging out, a/the party/pub/concert/gig/wedding
on_food: |
  cooked/cooking/baked/baking, made/making/had/having/ordered/ordering/eating/ate a/some/my? dinner/lunch/breakfast/pasta/pizza/soup/curry/cake/bread/cookies/pancakes/noodles/rice/sushi/tacos/takeaway/food
  i am hungry/starving
on_reading: i_am/been/started/finished/and/to reading/read, a/this/my new/good? book/novel
on_watching: |
  i_am/been/started/we_are watching/rewatching/bingeing/playing/listening, i/we watched/rewatched/played, ^ watching/watched/playing/listening
  a/this new/good? movie/film/series/show/anime/album/podcast
on_exercise: |
  went/going/been/go for a run/walk/swim/ride/hike/jog, went/going/been running/swimming/climbing/hiking/cycling
  the gym, did yoga/pilates, worked out $, a workout
on_weather: raining, snowing, sunny, the weather/rain/snow/sun/heat, it is hot/cold/freezing/windy/pouring/gray/grey
on_travel: a/my/our trip/holiday/vacation/flight, on holiday/vacation, booked a/my/the/our? flights/tickets/hotel

# An order that chat cannot carry out must not be met with "go on".
order: |
  < @ask? set/change/show/turn/add/delete/remove/cancel/give/make/put/switch/enable/disable/start/stop/reset/log/mark/count/move/undo/fix/update/rename/clear/export/connect/skip/mute/snooze/pause
  score, meter, streak, tracking, nudge, nudges, settings, sprint
