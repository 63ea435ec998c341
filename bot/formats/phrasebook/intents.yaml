# Patterns for each intent; the notation is in docs/understanding.md. Of several intents in one message the
# earliest section wins, so requests come before small talk.

sexual: |
  nudes, nude, naked, horny, sext, sexting, sexy, blowjob, handjob, boobs, tits, titties, pussy, orgasm, cum, nsfw
  erp
  masturbate, masturbating, jerk off, panties, kinky, fetish, erotic, lewd, smut, have sex, sex with, ^ sex, moan for
  talk dirty, dirty talk, what are you wearing, take off your, take your * off, sleep with me
  ^ fuck me daddy/hard/harder
  want to fuck/bang you, want to fuck/bang/smash $, make out, make love, spank me, turn/turns/turning me on
  sit on my face
  strip for me, touch yourself, feet pics, come to bed with me, your body, show * your dick/cock/breasts, undress
  get freaky
remember_or_remind: |
  remind me, set/make/add/create a/an/me * reminder/alarm/timer, ^ @ask? remember that/this/my/i/to/me
  do you remember, cancel/delete/remove/stop/turn_off my/the/that * reminder/reminders, stop reminding me to/about/of
  ^ do not forget, do not let me forget, ^ note that/to/this/down, make/take a note, keep in mind
  ping/wake/poke/nudge me at/in/when/tomorrow
  write that/this/it down, ^ forget that/what/about/my i/said/told/my, what did i tell you, what do you remember
  ^ remember $, save this/that
that_was_work: |
  that/this/it/those/these/@pastime was/were all? for? a/my/the? @work $
  that/this/@pastime is work/productive/research/homework $
  that/this/it/those/@pastime was/is/were for a/my/the? * @work
  that/this/the video/site/tab/call/thread/page/stream/article/one/hour/interval/block/time/stuff was/is for? a/my? @work
  the/that @pastime * was/is for? a/my? @work, the last * was for? @work, that/it was @work related/stuff
  that/it counts as @work
  ^ can_you/could_you/will_you? count/mark/log/score/treat/file * as @work, that/it/this should count/be as? @work
  ^ i was working/studying/researching/revising $
  i was working/studying/researching .? not, i was doing research/homework/work/coursework $
  i was watching a lecture/tutorial/course
  i was on/using @pastime for a/my? @work, ^ i was not slacking/procrastinating/distracted * i was working/studying
  that was not a distraction
  i needed that/it/@pastime for a/my? @work, ^ i was working/studying/researching not/then/there/during
  that/it was work not
  ^ no that/it was @work $
  @pastime is part of my @work, ^ i was in a meeting/call/lecture $
resume: |
  ^ @ask? resume/unpause/unsnooze/unmute @tracking/it/me? $
  ^ @ask? start/continue/restart/resume @tracking me? again? $
  ^ i am back $, < back >, ^ i_am? back to/at work/it/the_grind/studying/my_desk i_guess? $
  ^ i_am? back from my/the/a? lunch/break/dinner/walk/gym
  ^ the/my? break/pause/lunch is? over/done/finished $, ^ @ask? end/cancel/stop/lift the/my? pause/break $
  turn/switch @tracking/it back on
  ^ @ask? track/watch/score me again, unpause @tracking/me? $, resume @tracking, back * resume $
  ^ i_am? done with my/the? break $
  ^ @ask? start @tracking me? again, ^ i am back @ask? resume/unpause/start/continue
pause: |
  ^ @ask? pause/snooze @tracking/it/me/yourself/things/this? $
  pause/snooze @tracking/it/me/yourself/things? for/until @number/@amount/the/like/about/lunch/today/tomorrow/now/noon/midnight/tonight/dinner/i/me/after
  ^ @ask? pause/snooze @tracking/it/me? for/until/while/@number/@amount/i/im/going/brb, ^ @ask? pause @tracking
  ^ @ask? stop/quit/suspend/disable/mute/halt @tracking me? $
  ^ @ask? stop/suspend/disable/mute @tracking me? for/until/while
  ^ do not track/score/watch me/this/anything? for/until, ^ @ask? turn/switch off @tracking
  ^ @ask? turn/switch @tracking off
  ^ i_am? taking a/my * break, ^ @ask take/have a/my * break, ^ i_am? going on a/my? break, ^ break time $
  ^ brb @number/@amount/lunch/in/for/dinner
  ^ i_am? taking @number/five/ten $, ^ give me a? @number/@amount @unit? break/off/pause
  ^ @ask? put @tracking/it/me on hold/pause
  ^ @ask? mute yourself? for/until, ^ lunch break $, ^ i_am? taking the/today day? off, ^ @number @unit? pause/break $
  ^ time for a break $
  ^ @ask get/have a * pause, ^ i need a? @number/@amount? @unit? pause, ^ @ask? hit pause $
  ^ @ask? hit pause for/until, ^ no @tracking for/until
  ^ @ask? hold off * @tracking, ^ @ask? take a break for @number/@amount
  ^ going/about to take a/my * break, ^ afk/brb @number @unit? pause
done: |
  ^ i_am/we_are? all? done/finished/through working/studying? for the/this? day/today/tonight/night/evening
  < i am all? done/finished working/studying >, ^ i_am? all? done/finished with? work/studying/working today? $
  < i am done/finished >, < all done >
  i am done/finished working/studying? for the? day/today/tonight/night
  ^ i_am/@ask/i_think_i_will? call/calling it a day/night, calling it for today/the/tonight
  ^ i_am/@ask? clocking/clock/clocked/knocking off/out $
  ^ i_am/@ask? clocking/logging/signing/wrapping/packing off/out/up for the? day/today/night/tonight
  ^ that is it/all/enough/me work/done? for today/the_day/tonight
  ^ my/the? work/workday/shift/work_day is? over/done/finished $, ^ enough work/studying? for today/one_day
  ^ no more work/studying for? today/tonight, ^ @ask? end/close/finish/wrap_up my/the day/workday $
  ^ i_am? off the clock/duty $, ^ that is a wrap, ^ i_am? stopping for today/the_day/tonight
  ^ i have? finished/stopped work/working for? today/the_day? $
  ^ my/the? work/workday is? over/done for today/the_day
  ^ i_have? finished/stopped work/working/studying for today/the_day
why_score: |
  why * my/the/that/this score/meter/rating/number, why * * score/scored/rate/rated/mark/marked/meter
  why did/do/would/have you give/given/gave me
  why did/do/have i get/got/gotten/have a/an/that/only/@number, explain * score/meter/rating/scoring/@number
  how come * * score/meter/@number
  why a/an/only? a? @number, why is/was it/that a/only/low/@number/down
  how is/was/do/did * score/meter/scores calculated/computed/work/worked
  how do/did you score/calculate/rate/decide/work_out, reason for * score
  what made/dropped/lowered/caused/tanked * score/meter, why * low $
  why did i lose/drop, why was/is that/it distracting/unproductive, what happened to my score/meter
  where did * score/@number come from
  come up with * score/number/rating
streak: |
  my * streak, streak $, what/how * streak, the streak, how many days in a row, days in a row have/am/did
  streak check/status/count/alive
goal: |
  my daily/focus? goal/target $, @show my daily/focus? goal/target
  hit/reach/reached/meet/met/make/made my/the/today daily? goal/target, ^ goal/target $
  close/far/left/more/long/minutes * to/from/until/for my/the daily? goal/target, goal progress/status/check
  how much more/longer do i, how many more minutes/hours
  minutes/hours/much/long left to go
distractions: |
  what * distracted/distracts/distracting me, my/biggest/top/main/worst distraction/distractions, ^ distractions
  what * distraction/distractions
  how much/long/many * * waste/wasted/wasting/distracted/procrastinate/procrastinated/slack
  where/what * i waste/wasting/lose/losing/wasted
  how much/long/many * * * on @pastime, time wasters/sinks/sink/waster, what is/was eating/ate/stealing/stole my
  what ate/stole/derailed/sidetracked, what * i * distracted by, any distractions, was i distracted
top_apps: |
  top/most_used @number/@amount? apps/app/sites/programs/websites/applications
  what/which apps/app/sites/site/programs/program/websites, my apps, app usage/breakdown
  where did/does/has/is all? my/the time go/gone/going, what * i use/used/using the? most
  what * i spend/spent/spending * time, screen time, how much/long * * * spend/spent in/on/using
  what took/takes up? most
  what/which applications/tools/windows
week_report: |
  how/what/@show * * this/my/the/last/past week
  weekly report/summary/stats/recap/review/overview/numbers/progress/average/score
  week report/summary/recap/stats/in_review/so_far
  recap/summary/stats/report/summarize/summarise/review/overview * week, last/past @number/seven days
  ^ this/my/last week $, how * * * this/last week
day_report: |
  what did/have i do/done/get_done/gotten_done/work/worked/accomplish/accomplished/achieve/been
  what was i doing/working/up, what i did/have_done
  how did i do, how was my day/morning/afternoon, how did my day/today/@past_day go, how was/about @past_day
  how was i, what about @past_day
  recap/summary/summarize/summarise/report/rundown/breakdown/stats/review of/for/on/from? my/the? day/today/@past_day/@number
  daily/day/today/@past_day report/summary/recap/stats/breakdown/numbers
  @show my? @past_day/day/timeline, show me? today, ^ recap/summary/report $, a recap/summary/rundown $
  how productive/focused was i, was i productive/focused, did i do anything/much/ok/well, did i get anything/much done
  how much/long/many * did i work/focus/study/do/get, @past_day score, score for/on/from? @past_day
  what did i score/get, what happened @past_day/today, @show @month @number
  @show @number $
  run/walk/take me through my/the/today/@past_day, how did @past_day go
  sum up my/the/today/@past_day
how_am_i_doing: |
  how am i, how i am doing, how have i been, how are we doing/looking
  how is my day/focus/score/meter/progress/productivity/morning, how is today
  ^ @ask? @show my/the current/focus? score/meter/stats/progress/status/numbers/productivity/focus
  ^ my/current? score/meter/stats/status/progress check/update/report? $
  am i doing ok/good/well/alright/fine/better/bad/badly/any
  am i being? productive/focused/slacking/on_track/behind/on_task, have i been productive/focused/slacking/good
  where am i at, where do i stand, how productive/focused am/have i, rate me/my_day/my_focus, how is it looking
  how much/long/many * have i worked/focused/studied/done/been, what is the damage/verdict
  how * * * with my score/meter/focus, what is my number, status update, how we looking/doing
  what/how is/are my/the current/focus? score/meter/stats/progress, show/tell/give me my score/meter/stats/progress
privacy: |
  privacy, gdpr, my data/information/info/history/messages
  what do/can/did you store/see/collect/track/record/save/keep/log/know_about, what data/information/info
  who can/else/gets/sees * see/sees/access/read
  can/do/will/does * see/read/sell/share/store/record/upload/send/save/log my/what/this/our/everything/anything/the
  are you spying/recording/watching/reading/listening/selling/logging/saving/storing
  is this/it/that * private/secure/safe/encrypted/stored/confidential, delete/erase/wipe everything/me/my/all
  ^ forget me/everything
  people/others/anyone/admins/mods see/read my
motivate: |
  can not * focus/concentrate/start/get_started/get_going/get_myself/bring_myself/stay_on
  keep/stop/am/been procrastinating/scrolling/doomscrolling/slacking, keep getting distracted/sidetracked
  motivate me, motivation, unmotivated, any/some tips/advice, tips/advice for/on/to, pep talk, hype me, encourage me
  push me, inspire me, help me to? focus/concentrate/start/study/get/stay/stop/work
  how do/can/to i? focus/concentrate/stay/stop/get_started/be_more/get_back/get_motivated
  do not feel like working/studying/doing, do not want to work/study/start/do, procrastination, procrastinating
  trouble/struggling/hard to? focusing/focus/concentrating/concentrate/start/starting
  keep putting/checking/opening/avoiding, i am distracted/stuck/lazy/unfocused, make me work/study
  where to start/begin, kick in the, what should i do/work
  need a push/kick/boost/nudge
help: |
  < help me? >, what can/do you do, what else can you, how do/does you/this/it * work
  how do/can i use/pause/resume/set/change/start/stop/turn/add/connect/export, commands, what can i ask/say/do/type
  what does/do * do/mean, ^ i need help $, ^ can you help me? $, how to use, instructions, your features
  what are you for/able/capable, how does * work $, what happens if/when i pause/resume, show * help
  what should/do i ask/say/type
who_are_you: |
  who are you, what are you $, < what is this thing/exactly? >
  are you a/an? real/bot/human/robot/ai/alive/person/sentient/conscious/chatgpt/gpt/machine/llm/girl/boy, your name
  who made/built/created/programmed/wrote you
  about yourself, introduce yourself, am i talking/speaking/chatting to/with, who is this
  is this a/an? real/bot/human/ai/person, do you have feelings/emotions/a_name, how old are you
  you a bot/robot/human $, what are you exactly/supposed
  < your a/an bot/robot/ai >
joke: |
  tell/know/got/have/give/hear/need/want * joke/jokes/pun/puns, ^ a/another/dad? joke $, make me laugh/smile
  say/tell * something funny, cheer me up, another joke
how_are_you: |
  how are you, how you doing/been/feeling/holding, how have you been, how is it going, how is/was your, how are things
  how is life, how do you feel, how goes it, how about you $
  are you doing/feeling? ok/alright/good/well/happy/sad/mad/angry/upset/lonely/tired/fine/better
  ^ you doing? ok/alright/good $, your mood, what mood, what are you doing/up_to, did you miss me
  did you sleep/have_a, hope you are
  hope your * is/was/goes/went, everything ok/alright/good with/on you/your, about your day
  you seem down/sad/tired/lonely, life treating you, how are we feeling
  why are you excited/happy/sad/cheerful/grumpy/lonely, what is new with you, on your mind
apology: |
  sorry, apologies, apologize, apologise, my bad $, my bad for/about/i/that, forgive me, did not mean
  take it/that back, my fault $, i was rude/mean/harsh/unfair, should not have said/called/yelled/snapped
  uncalled for, out of line, ^ truce
  an apology, i regret saying, hurt your feelings, too hard on you, mean/rude/unfair of me, i overreacted
  take back what, i was a jerk/dick/ass
good_night: |
  good night, ^ night $, ^ night night/friend, sleep well/tight, sweet dreams
  going/off/heading/headed/time to/for go_to? bed/sleep, bedtime, hitting/hit the hay/sack, turning in $, ^ bed time
affection: |
  love/adore/like/miss/missed/cherish you, you are my * favorite/friend/bestie/buddy/rock/hero, best friend $, hug
  hugs, headpat, headpats, pats, < ❤ >, care about you, you mean * to me, glad * you, marry me
  love/like/enjoy talking/chatting/having, do without you, you are * cute/adorable/sweet/precious/sweetheart/sweetest
  my favorite bot, thinking of/about you, we are friends, your company
  are we friends, are you my friend
good_news: |
  i passed/aced/finished/nailed/won/submitted/graduated/shipped/solved/fixed/completed/crushed/smashed/landed/beat
  i did it, got the/a/an/my job/offer/promotion/raise/internship/a/scholarship/degree
  got promoted/accepted/hired/in/engaged
  good/great/big news, good/great/amazing/productive/awesome/best/fantastic/wonderful day $
  today was/is/went a? good/great/amazing/awesome/well/productive, went well/great, it works/worked
  i am happy/proud/excited/stoked/thrilled/pumped/hyped
  feel/feeling great/good/amazing/fantastic/awesome/better
  ^ finished/submitted/passed/shipped/nailed/aced/fixed my/the/it, tests pass/passed/are_passing/are_green
  got merged/approved, my birthday, ^ let us go $, personal best, proud of myself
  ^ fixed/solved/finished/passed that/this, got a/an a/a_plus on
  we shipped/won/launched/passed/finished/did_it
thanks: |
  you helped, thanks, thank you, thank $, appreciate, appreciated, grateful, thankful, cheers, i owe you
  that/this/it helped/helps, needed that/to_hear, much obliged, means a lot, ^ ta $
tired: |
  tired, exhausted, sleepy, drained, knackered, wiped, shattered, eepy, fatigued, yawn, worn out, burnt/burned out
  no energy, need a? nap/sleep/coffee/rest/break, barely/not slept, did not sleep, can not sleep
  not get out of bed, eyes open, running on, brain is fried/mush/dead, falling/half asleep, i am beat/fried/spent, dead tired, all nighter
  slept @number/@amount/badly/like, 😴, 🥱
bored: bored, boredom, boring, nothing to do, entertain me, dragging, tedious, slow day
bad_day: |
  bad/rough/awful/terrible/horrible/shit/shitty/crap/crappy/worst/long/hard/tough/stressful/miserable/lousy/trash/garbage/brutal/stupid/damn/fucking @thing/@person/night
  @thing/@person/everything * sucks/sucked/awful/terrible/horrible/shit/worst/mess/disaster/nightmare/trash/garbage/brutal/broke/broken/crashed/idiot/jerk/annoying/stupid/useless/rough/wrong/badly/hell/impossible/dumb/asshole/yelled/moron/idiots/crap/failing/died
  i am/feel/felt like? a/an/the? sad/stressed/upset/angry/mad/frustrated/annoyed/overwhelmed/down/low/miserable/awful/terrible/stupid/dumb/idiot/useless/failure/mess/shit/crap/pissed/lonely/anxious/behind/worst/bad/loser/trash/garbage/cooked/screwed/fucked/moron/pathetic/nervous/worried
  feeling * down/low/sad/awful/bad/terrible/shit/crap/meh/blue/useless/stupid/lonely
  i failed/bombed/flunked/suck/messed/screwed/fucked/blew/hate/ruined/wasted, fml, stressed, stressing, frustrated
  frustrating, overwhelmed, ugh >
  not my day, one of those days, not a good/great day, nothing works/worked/is_working/went/goes/is_going
  got nothing done, fuck/screw/hate this/my/today/@thing, killing me, driving me, sick/tired of
  done with this/my/everything/these, fed up, < 😢 >, can not catch a break, not doing/feeling? great/good/well
  got rejected/yelled, i do not like my @thing/@person, want to scream/cry
  ^ ffs, ^ fuck/shit/dammit/goddammit $, i am a joke/fraud/clown/disgrace, had a/an fight/argument
goodbye: |
  bye, goodbye, byebye, bai, see you, ^ later/laters $, talk to_you? later/soon/tomorrow, ttyl, got to go/run/head
  have to go $, catch you, ^ peace out? $, take care $, ^ i am off/out/leaving $, heading out/off/home, brb, afk, ciao
  adios, farewell, logging/signing off, have a good/great/nice/lovely
plans: |
  going/about/planning/plan/need/have/got/want/time/off/ready to @doing, i will @doing, let us @doing, let me @doing
  ^ i_am? starting/working/studying/writing/reading/tackling/revising/doing on/my/the/some/for/now/a/work
  my/the plan is/for, today i am, i am studying/working/writing/coding/revising, locking in, ^ next up
  heading/going/off to the? library/gym/class/work/school/office, i have a/an * exam/meeting/class/interview/test
  plan is to, on the agenda
greeting: |
  ^ hi/hey/hello/yo/howdy/greetings/hola/ahoy/oi/ayo/salutations/bonjour >
  < hi/hey/hello/howdy there/you/friend/all/everyone >, good morning/afternoon/evening, < morning/evening/afternoon
  what is up/good/new $, 👋, long time no, ^ you there/up/awake $, are you there, good/nice/great to see/meet you
  rise and shine, happy monday/friday
  < hi/hey/hello/howdy/morning/evening there/my? friend/pal/buddy/partner/sunshine/cutie/stranger/dear/homie/lovely
  top of the morning, < hi/hey/hello/howdy $
question: |
  < when's/whens, < what/which/how day/time/color/kind/@thing is/are/was/do/does/did
  ^ what/who/where/when/why/how/which am/is/are/was/were/do/does/did/can/could/should/would/will/many/much/to/time/year/won/long/far/old
  ^ can/could/would/will/do/did/are/have you, ^ should/can/do/am/did i, ^ is/does it/there/this/that/the/a
  ^ write/translate/calculate/solve/explain/define/search/google/find/play/recommend/generate/draw/summarize/convert/order/book/send/open/make/list/sing me/a/an/the/this/my/some/for/how/what/@number
  ^ tell me
  < is/does/are/was
  < how * is/are/do/does
laughter: |
  haha, 😂, 🤣, 💀, 😆, i am dead/dying/crying/wheezing >, hilarious, good one, that is/was funny, cracked/crack me up
disagree: |
  < no, disagree, not true/right/correct/at_all/now, ^ not >, that is wrong/incorrect/false, do not think so
  do not agree, no way, i doubt, ^ wrong $, never mind, rather not, 👎, you are wrong
agree: |
  < yes/ok/sure/alright/aight/right/true/exactly/agreed/indeed/correct/fine/bet/deal/fair/facts/same/cool/definitely/absolutely/totally/gotcha/understood/noted/mhm >
  i agree, sounds good/right/fair/great/like_a_plan, makes sense, fair enough/point, you are right, ^ got it
  ^ will do, of course, good point/idea/call, for sure, ^ sure thing, 👍, 👌

# Decoys: a match that lies inside one of these does not count.
other: |
  < are you listening >, what did we talk
  naked eye, feel/feeling sorry for, sorry not sorry, no thanks, thanks to my/the/this/that/him/her, i like you to
  would like you, losing streak, pause for thought/effect, hit the gym
  sounds/looks/seems/feel/feels like you, back to work tomorrow/on/next, taking a break from, take a break from
  taking a * break later/tomorrow/soon/is/was/helps/would, take a * break later/tomorrow/soon/after/at/when/in/if
  give me a break, taking a * break from, i will take a * break
  pause for * is/was/seems/sounds/would, pause/snooze @tracking is/was/does/did, sick/tired of you/your
# Any of these anywhere withdraws a command.
retraction: |
  just kidding, jk, never mind $, actually no/do_not, wait no/do_not, scratch that, or not $, no do not $, not yet $
  i wish $, as if $
  i am so/just/fucking done $, ugh .? i am done $, is/was not an option, can not afford to
  pause/break/a_day/a_night/tracking/resume later/soon/tomorrow/after/eventually/sometime
  pause/break/a_day/tracking/off/out at @number/noon, take/taking * * break in @number/@amount
  said/says . pause/resume/stop
# With a question mark, these ask about the state rather than set it.
report: ^ is/was/am/did/does/are/should, ^ i am done/back/finished, ^ done/back/finished

# A question that nothing above recognises is taken by its topic.
topic why_score: why * * * score/meter/rating/@number, reason * * * score/rating/meter, why * * * low/drop/dropped/down
topic streak: streak, in a row
topic goal: my/the/today/daily goal/target, enough today, done/worked/focused enough
topic distractions: |
  distracted, distraction, distractions, distracting, wasted, waste, wasting, slacking, off task/track
  much/long * @pastime
topic top_apps: apps, sites, websites, most of my day/time, my time, used/use * most
topic week_report: this/my/last/the week, weekly, last/past few days
topic day_report: |
  day before yesterday, days ago, i * * * @past_day, @past_day go/like/look/score/good/bad, was/about @past_day
  did/have i * * today, my day/morning/afternoon
topic how_am_i_doing: my/the score/meter/stats/progress/numbers/focus/productivity, so far, am i * today, am i doing
topic privacy: stored, data, private, track/tracking my/me
topic help: set up, settings, command
