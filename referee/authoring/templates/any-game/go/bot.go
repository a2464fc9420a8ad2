// A starter bot. Make it yours by changing what a move is worth.
package main

import (
	"log"
	"math"
	"math/rand/v2"

	pb "bot/refereev1"
)

// A bot plays one match.
type bot struct {
	seat   uint32
	random *rand.Rand
}

func newBot(start *pb.MatchStart) *bot {
	log.Printf("%s, seat %d", start.Game, start.Seat)
	return &bot{seat: start.Seat, random: rand.New(rand.NewPCG(uint64(start.Seed), 0))}
}

// choose picks at random among the moves that are worth the most.
func (b *bot) choose(turn *pb.Turn) *pb.Answer {
	view := turn.View.GetPlain().AsMap() // every number in it is a float64
	var best []string
	most := math.Inf(-1)
	for _, move := range turn.Moves {
		switch worth := b.worth(move, view); {
		case worth > most:
			best, most = []string{move}, worth
		case worth == most:
			best = append(best, move)
		}
	}
	return &pb.Answer{Id: turn.Id, Move: best[b.random.IntN(len(best))], Evaluation: &most}
}

// All moves are worth the same for now. The page in rules/ says what the view holds.
func (b *bot) worth(move string, view map[string]any) float64 {
	return 0
}
